/** From keys to commands. Plain letters are left to the search for a repertoire. */

import { moveCursor } from "./text.js";

/** @typedef {import("./controller.js").Controller} Controller */

/** @type {Record<string, (controller: Controller) => unknown>} */
export const COMMANDS = {
  Enter: (controller) => controller.decide({ kind: "label" }),
  " ": (controller) => controller.decide({ kind: "label" }),
  "⇧Enter": (controller) => controller.decide({ kind: "accept_text" }),
  Delete: (controller) => controller.decide({ kind: "uncheck" }),
  ArrowLeft: (controller) => controller.step(-1),
  ArrowRight: (controller) => controller.step(1),
  ArrowUp: (controller) => controller.step(-1),
  ArrowDown: (controller) => controller.step(1),
  "⇧ArrowLeft": (controller) => controller.turn(-1),
  "⇧ArrowRight": (controller) => controller.turn(1),
  PageUp: (controller) => controller.turn(-1),
  PageDown: (controller) => controller.turn(1),
  Escape: () => {},
  "⇧D": (controller) => controller.startCutting("split"),
  "⇧M": (controller) => controller.startCutting("move"),
  "⇧U": (controller) => controller.join(),
  "⇧T": (controller) => controller.editThemes(),
  "⇧N": (controller) => controller.editNote(),
  "⇧P": (controller) => controller.decide({ kind: "aside" }),
  "⇧C": (controller) => controller.toggleCopies(),
};
for (const rank of [0, 1, 2, 3, 4])
  COMMANDS[rank + 1] = (controller) => controller.takeSuggestion(rank);

/** Some keyboards need Shift for digits, and Caps Lock changes a letter's case.
 * @param {KeyboardEvent} event
 */
export function keyName(event) {
  if (!event.shiftKey || /^\d$/.test(event.key)) return event.key;
  return `⇧${event.key.length === 1 ? event.key.toUpperCase() : event.key}`;
}

/** @param {Controller} controller @param {string} name */
export function press(controller, name) {
  if (!controller.cutting) return COMMANDS[name](controller);
  if (name === "Enter" || name === " ") return controller.cut();
  if (name === "Escape") return controller.select(controller.index);
  if (!name.startsWith("Arrow")) return COMMANDS[name](controller);
  const step = name === "ArrowLeft" || name === "ArrowUp" ? -1 : 1;
  moveCursor(controller.cutting, step, name === "ArrowUp" || name === "ArrowDown");
  controller.draw();
}

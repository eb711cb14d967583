/** From keys to commands. Plain letters are left to the search for a repertoire. */

import { moveCursor } from "./text.js";

/** @typedef {import("./controller.js").Desk} Desk */

/** @type {Record<string, (desk: Desk) => unknown>} */
export const COMMANDS = {
  Enter: (desk) => desk.decide({ kind: "label" }),
  " ": (desk) => desk.decide({ kind: "label" }),
  "⇧Enter": (desk) => desk.decide({ kind: "accept_text" }),
  Delete: (desk) => desk.decide({ kind: "uncheck" }),
  ArrowLeft: (desk) => desk.step(-1),
  ArrowRight: (desk) => desk.step(1),
  ArrowUp: (desk) => desk.step(-1),
  ArrowDown: (desk) => desk.step(1),
  "⇧ArrowLeft": (desk) => desk.turn(-1),
  "⇧ArrowRight": (desk) => desk.turn(1),
  PageUp: (desk) => desk.turn(-1),
  PageDown: (desk) => desk.turn(1),
  Escape: () => {},
  "⇧D": (desk) => desk.startCutting("split"),
  "⇧M": (desk) => desk.startCutting("move"),
  "⇧U": (desk) => desk.join(),
  "⇧T": (desk) => desk.editThemes(),
  "⇧N": (desk) => desk.editNote(),
  "⇧P": (desk) => desk.decide({ kind: "aside" }),
  "⇧C": (desk) => desk.toggleCopies(),
};
for (const rank of [0, 1, 2, 3, 4]) COMMANDS[rank + 1] = (desk) => desk.takeSuggestion(rank);

/** Some keyboards need Shift for digits, and Caps Lock changes a letter's case.
 * @param {KeyboardEvent} event
 */
export function keyName(event) {
  if (!event.shiftKey || /^\d$/.test(event.key)) return event.key;
  return `⇧${event.key.length === 1 ? event.key.toUpperCase() : event.key}`;
}

/** @param {Desk} desk @param {string} name */
export function press(desk, name) {
  if (!desk.cutting) return COMMANDS[name](desk);
  if (name === "Enter" || name === " ") return desk.cut();
  if (name === "Escape") return desk.select(desk.index);
  if (!name.startsWith("Arrow")) return COMMANDS[name](desk);
  const step = name === "ArrowLeft" || name === "ArrowUp" ? -1 : 1;
  moveCursor(desk.cutting, step, name === "ArrowUp" || name === "ArrowDown");
  desk.draw();
}

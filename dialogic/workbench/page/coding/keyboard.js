/**
 * From keys to what they mean. They are read from the key itself, wherever the focus is.
 *
 * When a key fails, those that follow it without a pause were meant for a later span, and so
 * they are held back.
 */

import { inTurn } from "../turns.js";
import { COMMANDS, runCommand } from "./commands.js";
import { moveCursor } from "./text.js";

const PAUSE_MILLISECONDS = 1000;
const LETTER = /^[\p{L}\p{M}'’]$/u;

/** A sign or a digit is the same key whether or not its keyboard needs Shift for it.
 * @param {KeyboardEvent} event
 */
function keyName({ key, shiftKey }) {
  return shiftKey && key.length > 1 ? `⇧${key}` : key;
}

/** @param {KeyboardEvent} event */
export function isLetter(event) {
  return LETTER.test(event.key);
}

/**
 * @param {import("./controller.js").Controller} controller
 * @param {ReturnType<typeof import("./chooser.js").chooser>} choices
 * @param {(held: boolean) => void} showHeld
 */
export function keyboard(controller, choices, showHeld) {
  /** When the key that failed, or the last one held back, was pressed. @type {number | null} */
  let heldSince = null;
  let timer = 0;

  /** @param {number | null} since */
  function hold(since) {
    heldSince = since;
    clearTimeout(timer);
    showHeld(since !== null);
    if (since !== null) timer = setTimeout(() => showHeld(false), PAUSE_MILLISECONDS);
  }

  /** @param {KeyboardEvent} event */
  function isHeldBack({ key, timeStamp }) {
    if (heldSince === null) return false;
    if (timeStamp < heldSince) return true;
    hold(key === "Escape" || timeStamp - heldSince > PAUSE_MILLISECONDS ? null : timeStamp);
    return heldSince !== null;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (isHeldBack(event) || !controller.text) return;
    const name = keyName(event);
    if (isLetter(event)) {
      if (controller.cutting) controller.select(controller.index);
      return choices.type(event.key);
    }
    if (choices.isSearching()) return choices.press(event.key, () => hold(event.timeStamp));
    // A key held down moves, and never decides.
    if (event.repeat && !name.includes("Arrow")) return;
    choices.clear();
    return controller.cutting ? whileCutting(controller, name) : runCommand(controller, name);
  }

  return {
    hold: () => hold(performance.now()),
    /** @param {KeyboardEvent} event */
    key(event) {
      const { key } = event;
      const target = /** @type {HTMLElement} */ (event.target);
      // A dialog that has just closed may still have the focus, on a button that does nothing.
      const isControl = target.matches("a, button, [type=checkbox]") && !target.closest("dialog");
      if (isControl && (key === "Enter" || key === " ")) return;
      // An accent that waits for its letter, or a phone's keyboard, types into the box itself.
      if (key === "Dead" || key === "Process" || key === "Unidentified") return choices.focus();
      const name = keyName(event).replace(/^⇧(?=Backspace|Escape)/, "");
      const known = name === "Escape" || COMMANDS.some((each) => each.keys.includes(name));
      if (!known && key.length > 1) return;
      event.preventDefault();
      choices.focus();
      inTurn(() => press(event), event);
    },
  };
}

/** @param {import("./controller.js").Controller} controller @param {string} name */
function whileCutting(controller, name) {
  if (!controller.cutting) return;
  if (name === "Enter" || name === "⇧Enter" || name === " ") return controller.cut();
  if (name === "Escape" || name === "Backspace") return controller.select(controller.index);
  const arrow = name.match(/Arrow(\w+)/)?.[1];
  if (!arrow) return runCommand(controller, name);
  const step = arrow === "Left" || arrow === "Up" ? -1 : 1;
  moveCursor(controller.cutting, step, arrow === "Up" || arrow === "Down");
  controller.draw();
}

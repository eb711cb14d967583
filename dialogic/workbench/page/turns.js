/** Keys pressed faster than the server answers take effect in order, and none is lost. */

import { complain, wording } from "./messages.js";
import { Refusal, saving } from "./server.js";
import { events } from "./session.js";

/** @type {{step: () => unknown, key?: KeyboardEvent}[]} */
const waiting = [];

/** If a step fails, those behind it are dropped: they were meant for what would have followed.
 * @param {() => unknown} step @param {KeyboardEvent} [key] that asked for it
 */
export async function inTurn(step, key) {
  if (waiting.push({ step, key }) > 1) return;
  try {
    while (waiting.length) {
      const running = waiting[0].step();
      if (running instanceof Promise) await running;
      waiting.shift();
    }
  } catch (error) {
    interrupt();
    waiting.length = 0;
    if (!(error instanceof Refusal)) throw error;
    if (!saving.gone && !saving.held) complain(wording(error));
  }
}

/** Drops the steps that have not begun, since the screen is no longer what they were meant for. */
export function interrupt() {
  waiting.splice(1);
  events.dispatchEvent(new Event("interrupted"));
}

/** What she typed while a dialog was still on its way belongs in that dialog. */
function typeAhead() {
  for (;;) {
    const field = document.activeElement;
    const dialog = field?.closest("dialog");
    const at = waiting.findIndex((each, index) => index > 0 && each.key);
    const key = waiting[at]?.key;
    if (!dialog?.open || !key) return;
    waiting.splice(at, 1);
    if (key.key === "Escape") dialog.close();
    else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)
      typeInto(field, key);
  }
}

/** @param {HTMLInputElement | HTMLTextAreaElement} field @param {KeyboardEvent} key */
function typeInto(field, { key, shiftKey }) {
  const pressed = new KeyboardEvent("keydown", { key, shiftKey, cancelable: true });
  if (!field.dispatchEvent(pressed)) return;
  if (key === "Enter" && field instanceof HTMLInputElement) return field.form?.requestSubmit();
  if (key === "Backspace") field.value = field.value.slice(0, -1);
  else if (key === "Enter") field.value += "\n";
  else if (key.length === 1) field.value += key;
  field.dispatchEvent(new Event("input"));
}

events.addEventListener("dialog", () => queueMicrotask(typeAhead));

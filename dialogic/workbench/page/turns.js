/** Keys pressed faster than the server answers take effect in order, and none is lost. */

import { toast, wording } from "./messages.js";
import { Refusal, saving } from "./server.js";

/** @type {(() => unknown)[]} */
const waiting = [];

/** If a step fails, those behind it are dropped: they were meant for what would have followed.
 * @param {() => unknown} step
 */
export async function inTurn(step) {
  if (waiting.push(step) > 1) return;
  try {
    while (waiting.length) {
      await waiting[0]();
      waiting.shift();
    }
  } catch (error) {
    waiting.length = 0;
    if (!(error instanceof Refusal)) throw error;
    if (!saving.trouble) toast(wording(error), error.code === "changed_elsewhere");
  }
}

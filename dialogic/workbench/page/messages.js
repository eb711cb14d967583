/** What the page tells the user: in passing, beside a control, or as an alarm. */

import { button } from "./controls.js";
import { byId, fill, h } from "./dom.js";
import { t } from "./language.js";

let timer = 0;
let complaining = false;

/** @param {Child} content @param {boolean} lasting until it is closed */
export function toast(content, lasting = false) {
  clearTimeout(timer);
  complaining = false;
  const close = button("×", clearToast, { "aria-label": t("Dismiss") });
  fill(byId("toast"), h("div", {}, h("div", {}, content), close));
  if (!lasting) timer = setTimeout(clearToast, 8000);
}

/** Says that something was not done, until she does something else. @param {string} message */
export function complain(message) {
  toast(message, true);
  complaining = true;
}

export function clearComplaint() {
  if (complaining) clearToast();
  complaining = false;
}

export function clearToast() {
  fill(byId("toast"));
}

/** @param {string | null} cause why nothing is being saved, or null once it is again */
export function alarm(cause) {
  const content = cause && t("Not saving. {cause}", { cause });
  if (byId("alarm").textContent !== (content ?? "")) fill(byId("alarm"), content);
}

/** @param {unknown} error */
export function wording(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string[]} messages @param {string} kind */
export function notes(messages, kind = "notice") {
  return messages.map((message) => h("p", kind, message));
}

/** A place beside a control for what came of using it. */
export function outcome() {
  const element = h("div", { class: "outcome", role: "status" });
  /** @param {() => Promise<Child | void>} work */
  const of = async (work) => {
    fill(element);
    try {
      fill(element, (await work()) ?? null);
    } catch (error) {
      fill(element, notes([wording(error)], "problem"));
      element.scrollIntoView({ block: "nearest" });
    }
  };
  return { element, of };
}

/** A dialog that changes the study. If the change is refused, it stays open with what was typed. */

import { busy, button, input, openDialog } from "../controls.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { outcome } from "../messages.js";

/**
 * Resolves to what `work` gave, or to null if she gave up.
 * @template Result
 * @param {{
 *   title: string,
 *   content: Child,
 *   action: string,
 *   work: () => Promise<Result>,
 *   final?: string,
 *   wide?: boolean,
 * }} options `final` says what cannot be undone, and she must tick that she has read it.
 * @returns {Promise<Result | null>}
 */
export function changeDialog({ title, content, action, work, final, wide }) {
  return new Promise((resolve) => {
    const place = outcome();
    const confirm = h("button", { class: final ? "primary danger" : "primary" }, action);
    const submit = () =>
      place.of(async () => {
        resolve(await work());
        dialog.close();
      });
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      busy(confirm, submit);
    };
    const cancel = button(t("Cancel"), () => dialog.close());
    const buttons = h("div", "row end", confirm, cancel);
    const form = h("form", { onsubmit }, content, final && warning(final, confirm), place.element);
    form.append(buttons);
    const dialog = openDialog(title, form, wide ? "wide mending" : "mending");
    dialog.addEventListener("close", () => resolve(null));
  });
}

/** @param {string} sentence @param {HTMLButtonElement} confirm */
function warning(sentence, confirm) {
  const read = input({ type: "checkbox", onchange: () => (confirm.disabled = !read.checked) });
  confirm.disabled = true;
  const understood = h(
    "label",
    "tick",
    read,
    h("b", {}, t("I understand that it cannot be undone")),
  );
  return h("div", "problem stack", h("p", {}, sentence), understood);
}

/** A box for a name, which must be filled. @param {string} value */
export function nameBox(value = "") {
  return input({ value, required: true, maxlength: 100, pattern: ".*\\S.*" });
}

/** Buttons, fields and dialogs. Nothing typed in them is remembered or sent to a spell checker. */

import { h } from "./dom.js";
import { t } from "./language.js";
import { events } from "./session.js";

export const UNDO_KEYS = /Mac|iP/.test(navigator.platform)
  ? { undo: "⌘Z", redo: "⇧⌘Z" }
  : { undo: "Ctrl+Z", redo: "Ctrl+Y" };
const PRIVATE = { autocomplete: "off", spellcheck: "false" };

/** @param {Child} label @param {() => unknown} onclick @param {Record<string, unknown>} more */
export function button(label, onclick, more = {}) {
  return h("button", { type: "button", onclick: () => onclick(), ...more }, label);
}

/**
 * A button for slow work: it shows that, and cannot be pressed twice.
 * @param {Child} label @param {() => Promise<unknown>} work @param {Record<string, unknown>} more
 */
export function slowButton(label, work, more = {}) {
  const element = button(label, () => busy(element, work), more);
  return element;
}

/** @param {HTMLElement} element @param {() => Promise<unknown>} work */
export async function busy(element, work) {
  if (element.hasAttribute("aria-busy")) return;
  element.setAttribute("aria-busy", "true");
  try {
    await work();
  } finally {
    element.removeAttribute("aria-busy");
  }
}

/** @param {Record<string, unknown>} attributes */
export function input(attributes = {}) {
  return h("input", { type: "text", ...PRIVATE, ...attributes });
}

/** @param {string} text @param {Record<string, unknown>} attributes */
export function textarea(text, attributes = {}) {
  return h("textarea", { rows: 4, ...PRIVATE, ...attributes }, text);
}

/** @param {string} label @param {...HTMLElement} control */
export function field(label, ...control) {
  return h("label", "field", h("span", {}, label), control);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string | null | undefined} chosen
 * @param {(value: string) => unknown} choose
 */
export function select(options, chosen, choose = () => {}) {
  const element = h(
    "select",
    { autocomplete: "off", onchange: () => choose(element.value) },
    options.map(([value, label]) => new Option(label, value, false, value === (chosen ?? ""))),
  );
  return element;
}

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export function tick(label, checked, change) {
  const box = input({ type: "checkbox", checked, onchange: () => change(box.checked) });
  return h("label", "tick", box, h("span", {}, label));
}

/** @param {...string} keys */
export function keys(...keys) {
  return keys.map((key) => h("kbd", /^[,.;:*-]$/.test(key) ? "small-sign" : "", key));
}

/** @param {string} title @param {Child} content @param {string} kind */
export function openDialog(title, content, kind = "") {
  const close = button("×", () => dialog.close(), {
    class: "quiet close",
    "aria-label": t("Close"),
  });
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    content,
    close,
  );
  document.body.append(dialog);
  dialog.showModal();
  events.dispatchEvent(new Event("dialog"));
  return dialog;
}

/**
 * Resolves to whether it was confirmed. Enter confirms.
 * @param {string} title @param {Child} content @param {string} action
 * @returns {Promise<boolean>}
 */
export function ask(title, content, action) {
  return new Promise((resolve) => {
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(true);
      dialog.close();
    };
    const cancel = button(t("Cancel"), () => dialog.close());
    const confirm = h("button", { class: "primary" }, action);
    const form = h("form", { onsubmit }, content, h("div", "row end", confirm, cancel));
    const dialog = openDialog(title, form);
    dialog.addEventListener("close", () => resolve(false));
  });
}

/** @param {string} title @param {...Child} content */
export function card(title, ...content) {
  return h("section", "card", h("h2", {}, title), content);
}

/** Correcting one text and its fields. */

import { button, field, input, textarea } from "../controls.js";
import { fill, h } from "../dom.js";
import { fieldName, t } from "../language.js";
import { Refusal, read, write } from "../server.js";
import { confirmErasing } from "./erasing.js";
import { changeDialog } from "./form.js";

/**
 * Opens the dialog for a text, and resolves to what became of it.
 * @param {number} record
 * @returns {Promise<"edited" | "erased" | null>}
 */
export async function editText(record) {
  /** @type {{text: string, fields: [name: string, value: string][]}} */
  const stored = await read("/mend/read", { record });
  const text = textarea(stored.text, { class: "prose", rows: 8, required: true });
  const cells = stored.fields.map(([name, value]) => {
    const box = /[\r\n]/.test(value) ? textarea(value) : input({ value });
    return { name, box, shown: box.value };
  });
  const [shown, rival] = [text.value, h("div")];

  async function save() {
    const changed = cells.filter((cell) => cell.box.value !== cell.shown);
    const { text: now } = await read("/mend/read", { record });
    if (now !== stored.text && text.value !== shown) return showRival(now);
    await write("/mend/text", {
      record,
      was: now,
      text: text.value === shown ? now : withLineEnds(text.value, now),
      fields: Object.fromEntries(changed.map(({ name, box }) => [name, box.value])),
    });
    return /** @type {const} */ ("edited");
  }

  /** @param {string} now as another window has worded it @returns {never} */
  function showRival(now) {
    stored.text = now;
    fill(rival, h("p", "legend", t("The other version")), h("p", "prose", now));
    const said = t("Another window has changed this text. Save again to put yours in its place.");
    throw new Refusal(said, "changed_elsewhere");
  }

  let erased = false;
  const erase = button(
    t("Erase this text…"),
    async () => {
      erased = await confirmErasing("text", record);
      if (erased) erase.closest("dialog")?.close();
    },
    { class: "small" },
  );
  const hint = t(
    "Spans and checks follow the words. You can undo this, so the old wording stays in the study: to take a name out for good, replace it under Study.",
  );
  const boxes = cells.map(({ name, box }) => field(fieldName(name), box));
  const content = [
    field(t("Text"), text),
    rival,
    h("p", "hint", hint),
    h("div", "cells", boxes),
    h("div", {}, erase),
  ];
  const title = t("Edit text {number}", { number: record });
  const done = await changeDialog({ title, content, action: t("Save"), work: save, wide: true });
  return erased ? "erased" : done;
}

/** A browser gives every line end as a line feed. @param {string} typed @param {string} stored */
function withLineEnds(typed, stored) {
  return stored.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed;
}

/** The study's fields: adding, correcting and dropping one, and who the respondents are. */

import { button, card, field, input, openDialog, select } from "../controls.js";
import { h, shortened } from "../dom.js";
import { fieldName, ngettext, t } from "../language.js";
import { notes, outcome, toast } from "../messages.js";
import { dropBox } from "../parts/dropping.js";
import { read, upload, write } from "../server.js";
import { session } from "../session.js";
import { changeDialog, nameBox } from "./form.js";

/** @param {Contents} contents @param {() => Promise<void>} refresh */
export function fieldsCard({ fields }, refresh) {
  const place = outcome();
  /** @param {() => Promise<unknown>} change */
  const then = (change) => () =>
    place.of(async () => {
      if (await change()) await refresh();
    });
  const small = { class: "small quiet" };
  const rows = fields.map(({ name, examples }) =>
    h(
      "li",
      "row",
      h("span", "grow", h("b", {}, fieldName(name)), h("span", "asked", examples.join(", "))),
      button(
        t("Edit…"),
        then(() => editValues(name)),
        small,
      ),
      button(
        t("Remove…"),
        then(() => drop(name)),
        small,
      ),
    ),
  );
  return card(
    t("Fields"),
    h("p", "hint", t("What is known of each text, such as age or group. You can undo a change.")),
    h("ul", "entries", rows),
    h(
      "div",
      "row",
      button(t("Add a field…"), then(add)),
      button(t("Join a table…"), () => joinTable(refresh)),
      fields.length > 0 &&
        button(
          t("Who is the respondent…"),
          then(() => chooseRespondent(fields)),
        ),
    ),
    place.element,
  );
}

function add() {
  const [name, value] = [nameBox(), input()];
  const hint = t("Every text gets this value. You can then change it on each text.");
  return changeDialog({
    title: t("Add a field"),
    content: [field(t("Name"), name), field(t("Value"), value), h("p", "hint", hint)],
    action: t("Add"),
    work: () => write("/fields/add", { name: name.value, value: value.value }),
  });
}

/** @param {string} name */
async function editValues(name) {
  /** @type {{values: [value: string, texts: number][], more: number}} */
  const { values, more } = await read("/fields/values", { name });
  const cells = values.map(([value, texts]) => {
    const box = input({ value, "aria-label": value || t("Empty") });
    return { value, texts, box, shown: box.value };
  });
  const rows = cells.map(({ value, texts, box }) =>
    h(
      "li",
      "row",
      h(
        "span",
        "grow",
        shortened(value, 120) || h("i", {}, t("Empty")),
        h("span", "asked", ngettext("{count:,} text", "{count:,} texts", texts)),
      ),
      h("span", "grow", box),
    ),
  );
  const hint = t("Type over a value to change it in every text that has it.");
  const rest = ngettext(
    "{count:,} rarer value is not shown: change it on its text.",
    "{count:,} rarer values are not shown: change them on their texts.",
    more,
  );
  return changeDialog({
    title: fieldName(name),
    content: [h("p", "hint", hint), h("ul", "entries", rows), more > 0 && h("p", "hint", rest)],
    action: t("Save"),
    work() {
      const changed = cells.filter(({ box, shown }) => box.value !== shown);
      const pairs = changed.map(({ value, box }) => [value, box.value]);
      return write("/fields/edit", { name, values: Object.fromEntries(pairs) });
    },
  });
}

/** @param {string} name */
function drop(name) {
  const what = t(
    "It goes from every text, report and export. You can undo this, so its values stay in the study's history: to take a name out for good, replace it first.",
  );
  return changeDialog({
    title: t('Remove the field "{name}"?', { name: fieldName(name) }),
    content: h("p", {}, what),
    action: t("Remove"),
    work: () => write("/fields/drop", { name }),
  });
}

/** @param {Contents["fields"]} fields */
function chooseRespondent(fields) {
  const others = fields.filter(({ name }) => name !== "respondent");
  const column = select(
    others.map(({ name, examples }) => [
      name,
      shortened(`${fieldName(name)} (${examples.join(", ")})`, 70),
    ]),
    null,
  );
  column.prepend(new Option("—", "", true, true));
  column.required = true;
  const hint = t("Texts with the same value in this field count as one person's.");
  return changeDialog({
    title: t("Who is the respondent"),
    content: [field(t("The field that names the respondent"), column), h("p", "hint", hint)],
    action: t("Save"),
    work: () => write("/fields/respondent", { name: column.value }),
  });
}

/** @param {() => Promise<void>} refresh */
function joinTable(refresh) {
  const place = outcome();
  /** @param {File} file */
  async function join(file) {
    const { changed, notices } = await write("/fields/join", { upload: await upload(file) });
    await refresh();
    const done = ngettext(
      "{count:,} text got new values.",
      "{count:,} texts got new values.",
      changed,
    );
    if (notices.length) return [h("p", "success", done), notes(notices)];
    dialog.close();
    return toast(done);
  }
  const what = t(
    "A table with a row for each respondent, speaker or file, named in its first column. Its other columns become fields.",
  );
  const box = dropBox(
    t("Drop the table here, or click to choose it"),
    session.start.formats.surveys.join(", "),
    ([file]) => file && place.of(() => join(file)),
    false,
  );
  const dialog = openDialog(t("Join a table"), [h("p", {}, what), box, place.element], "mending");
}

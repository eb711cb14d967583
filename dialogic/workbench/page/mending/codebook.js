/** The study's repertoires: their definitions, and those that it adds. */

import { button, card, field, select, textarea } from "../controls.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { guide, sign } from "../parts/repertoires.js";
import { write } from "../server.js";
import { session } from "../session.js";
import { changeDialog, nameBox } from "./form.js";

export function codebookCard() {
  const body = h("div", "codebook");

  /** @param {Promise<Summary | null>} change */
  async function then(change) {
    session.summary = (await change) ?? session.summary;
    draw();
  }

  /** @param {Repertoire} each */
  function entry(each) {
    const about = [
      h("b", {}, each.name, each.edited && " ✎"),
      h("span", "hint", each.definition),
      guide(each),
    ];
    const small = { class: "small quiet" };
    return h(
      "li",
      {},
      button(about, () => then(define(each)), { class: "entry" }),
      session.summary.added_repertoires.includes(each.label) && [
        button(t("Rename…"), () => then(rename(each)), small),
        button(t("Merge…"), () => then(merge(each)), small),
        button(t("Delete…"), () => then(remove(each)), small),
      ],
    );
  }

  function draw() {
    const { families, repertoires } = session.summary;
    const sections = families.map(({ family, name }) => {
      const members = repertoires.filter((each) => each.family === family).map(entry);
      const heading = h("h3", {}, sign(family), name);
      return members.length > 0 && h("section", family, heading, h("ul", {}, members));
    });
    fill(body, sections);
  }

  draw();
  const about = t(
    "The definitions are a reminder, and do not replace the MADIT manual. Click one to rewrite it.",
  );
  const add = button(t("Add a repertoire"), () => then(define()));
  return card(t("Repertoires"), h("div", "row", h("p", "hint grow", about), add), body);
}

/** @param {Repertoire} [known] or else a new one */
function define(known) {
  const [name, definition] = [nameBox(), textarea(known?.definition ?? "")];
  return changeDialog({
    title: known?.name ?? t("New repertoire"),
    content: [
      !known && field(t("The repertoire's name"), name),
      field(t("Definition"), definition),
      known?.edited && h("p", "hint", t("Empty the field to bring back the first definition.")),
    ],
    action: t("Save"),
    work: () =>
      write("/repertoires", {
        label: known?.label ?? name.value,
        definition: definition.value,
        new: !known,
      }),
  });
}

/** @param {Repertoire} added */
function rename({ label, name }) {
  const box = nameBox(name);
  return changeDialog({
    title: t('Rename "{name}"', { name }),
    content: field(t("New name"), box),
    action: t("Save"),
    work: () => write("/repertoires/rename", { name: label, to: box.value }),
  });
}

/** @param {Repertoire} added */
function merge({ label, name }) {
  const others = session.summary.repertoires.filter((each) => each.label !== label);
  const other = select(
    others.map((each) => [each.label, each.name]),
    null,
  );
  const hint = t("Its spans take that repertoire, and it leaves the list. You can undo this.");
  return changeDialog({
    title: t('Merge "{name}" into another repertoire', { name }),
    content: [field(t("Repertoire"), other), h("p", "hint", hint)],
    action: t("Merge"),
    work: () => write("/repertoires/rename", { name: label, to: other.value }),
  });
}

/** @param {Repertoire} added */
function remove({ label, name }) {
  return changeDialog({
    title: t('Delete "{name}"?', { name }),
    content: h("p", {}, t("Its spans will have to be coded again. You can undo this.")),
    action: t("Delete"),
    work: () => write("/repertoires/delete", { name: label }),
  });
}

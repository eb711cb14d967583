/** The study itself: its repertoires, more files, and names to replace. */

import { ask, button, card, field, input, slowButton, textarea } from "../controls.js";
import { fill, h } from "../dom.js";
import { ngettext, percent, t } from "../language.js";
import { notes, outcome } from "../messages.js";
import { importer } from "../parts/importer.js";
import { guide, sign } from "../parts/repertoires.js";
import { read, write } from "../server.js";
import { session } from "../session.js";

/** @returns {Promise<View>} */
export async function studyScreen() {
  const { name, path } = session.summary;
  const files = importer({
    action: t("Add to the study"),
    async submit(chosen) {
      const { added, notices } = await write("/files", { files: chosen });
      return [
        h("p", "success", ngettext("Added {count:,} text.", "Added {count:,} texts.", added)),
        notes(notices),
      ];
    },
  });
  const [before, after] = session.status.learnt?.estimate?.map(percent) ?? [];
  const learnt =
    before &&
    t(
      "On checked texts that it has not seen, the first suggestion is right {after} of the time. Without your decisions: {before}.",
      { before, after },
    );
  const heading = h(
    "div",
    {},
    h("h1", {}, name),
    h("p", "hint", path),
    learnt && h("p", {}, learnt),
  );
  const halves = h("div", "halves", card(t("Add files"), files), namesCard());
  return { element: h("div", "page stack", heading, halves, codebookCard()) };
}

function codebookCard() {
  const [body, place] = [h("div", "codebook"), outcome()];

  /** @param {Repertoire} [known] or else a new one */
  async function edit(known) {
    const name = input({ required: true, maxlength: 60 });
    const definition = textarea(known?.definition ?? "");
    const restore =
      known?.edited && h("p", "hint", t("Empty the field to bring back the first definition."));
    const content = [
      !known && field(t("The repertoire's name"), name),
      field(t("Definition"), definition),
      restore,
    ];
    if (!(await ask(known?.name ?? t("New repertoire"), content, t("Save")))) return;
    session.summary = await write("/repertoires", {
      label: known?.label ?? name.value,
      definition: definition.value,
      new: !known,
    });
    draw();
  }

  function draw() {
    const { families, repertoires } = session.summary;
    fill(
      body,
      families.map(({ family, name }) => {
        const members = repertoires
          .filter((each) => each.family === family)
          .map((each) =>
            h(
              "li",
              {},
              button(
                [
                  h("b", {}, each.name, each.edited && " ✎"),
                  h("span", "hint", each.definition),
                  guide(each),
                ],
                () => place.of(() => edit(each)),
                { class: "entry" },
              ),
            ),
          );
        return (
          members.length > 0 &&
          h("section", family, h("h3", {}, sign(family), name), h("ul", {}, members))
        );
      }),
    );
  }

  draw();
  const about = t(
    "The definitions are a reminder, and do not replace the MADIT manual. Click one to rewrite it.",
  );
  const add = button(t("Add a repertoire"), () => place.of(() => edit()));
  return card(
    t("Repertoires"),
    h("div", "row", h("p", "hint grow", about), add),
    place.element,
    body,
  );
}

function namesCard() {
  const place = outcome();
  const [name, replacement] = [input(), input({ placeholder: t("[NAME]") })];

  async function replace() {
    const asked = {
      name: name.value,
      replacement: replacement.value.trim() || replacement.placeholder,
    };
    const { found } = await read("/names/count", asked);
    const warning = ngettext(
      '"{name}" occurs once in texts, fields, notes and themes. It will become "{replacement}", in the history too. This cannot be undone, since the name is kept nowhere.',
      '"{name}" occurs {count:,} times in texts, fields, notes and themes. It will become "{replacement}", in the history too. This cannot be undone, since the name is kept nowhere.',
      found,
      asked,
    );
    if (!(await ask(t("Replace the name?"), h("p", {}, warning), t("Replace")))) return;
    const done = await write("/names/replace", asked);
    [name.value, session.place] = ["", null];
    const backups = t(
      "The backups in {folder} still hold the name: delete them if you do not need them.",
      { folder: done.backups },
    );
    return [
      h(
        "p",
        "success",
        ngettext("Replaced in {count:,} text.", "Replaced in {count:,} texts.", done.found),
      ),
      notes(done.backups ? [backups] : []),
    ];
  }

  return card(
    t("Replace a name"),
    h("p", "hint", t("Throughout the study, as a whole word, in any case.")),
    h(
      "div",
      "row fields",
      field(t("Name"), name),
      field(t("Replace with"), replacement),
      slowButton(t("Find…"), () => place.of(replace)),
    ),
    place.element,
  );
}

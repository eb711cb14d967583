/** The study itself: its repertoires, more files, and names to replace. */

import { ask, button, card, field, input, slowButton, textarea } from "../controls.js";
import { fill, h } from "../dom.js";
import { number, percent, t, texts } from "../language.js";
import { notes, outcome } from "../messages.js";
import { importer } from "../parts/importer.js";
import { sign } from "../parts/repertoires.js";
import { read, write } from "../server.js";
import { session } from "../session.js";

/** @returns {Promise<View>} */
export async function studyScreen() {
  const { name, path } = session.summary;
  const files = importer({
    action: t("Aggiungi allo studio", "Add to the study"),
    async submit(chosen) {
      const { added, notices } = await write("/files", { files: chosen });
      return [h("p", "success", `${t("Aggiunti", "Added")}: ${texts(added)}.`), notes(notices)];
    },
  });
  const [before, after] = session.status.learnt?.estimate?.map(percent) ?? [];
  const learnt =
    before &&
    t(
      `Su testi controllati che non ha visto, il primo suggerimento è giusto nel ${after} dei casi. Senza le vostre decisioni: ${before}.`,
      `On checked texts that it has not seen, the first suggestion is right ${after} of the time. Without your decisions: ${before}.`,
    );
  const heading = h(
    "div",
    {},
    h("h1", {}, name),
    h("p", "hint", path),
    learnt && h("p", {}, learnt),
  );
  const halves = h("div", "halves", card(t("Aggiungi file", "Add files"), files), namesCard());
  return { element: h("div", "page stack", heading, halves, codebookCard()) };
}

function codebookCard() {
  const [body, place] = [h("div", "codebook"), outcome()];

  /** @param {Repertoire} [known] or else a new one */
  async function edit(known) {
    const name = input({ required: true, maxlength: 60 });
    const definition = textarea(known?.definition ?? "");
    const restore =
      known?.edited &&
      h(
        "p",
        "hint",
        t(
          "Svuota il campo per tornare alla definizione di partenza.",
          "Empty the field to bring back the first definition.",
        ),
      );
    const content = [
      !known && field(t("Nome del repertorio", "The repertoire's name"), name),
      field(t("Definizione", "Definition"), definition),
      restore,
    ];
    if (
      !(await ask(
        known?.name ?? t("Nuovo repertorio", "New repertoire"),
        content,
        t("Salva", "Save"),
      ))
    )
      return;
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
                [h("b", {}, each.name, each.edited && " ✎"), h("span", "hint", each.definition)],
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
    "Le definizioni sono un promemoria, e non sostituiscono il manuale MADIT. Fai clic su una per riscriverla.",
    "The definitions are a reminder, and do not replace the MADIT manual. Click one to rewrite it.",
  );
  const add = button(t("Aggiungi un repertorio", "Add a repertoire"), () => place.of(() => edit()));
  return card(
    t("Repertori", "Repertoires"),
    h("div", "row", h("p", "hint grow", about), add),
    place.element,
    body,
  );
}

function namesCard() {
  const place = outcome();
  const [name, replacement] = [input(), input({ placeholder: t("[NOME]", "[NAME]") })];

  async function replace() {
    const asked = {
      name: name.value,
      replacement: replacement.value.trim() || replacement.placeholder,
    };
    const { found } = await read("/names/count", asked);
    const warning = t(
      `Occorrenze di «${asked.name}» nei testi, nei campi, nelle note e nei temi: ${number(found)}. Diventeranno «${asked.replacement}», anche nella storia. Non si può annullare, perché il nome non resta da nessuna parte.`,
      `Occurrences of "${asked.name}" in texts, fields, notes and themes: ${number(found)}. They will become "${asked.replacement}", in the history too. This cannot be undone, since the name is kept nowhere.`,
    );
    if (
      !(await ask(
        t("Sostituire il nome?", "Replace the name?"),
        h("p", {}, warning),
        t("Sostituisci", "Replace"),
      ))
    )
      return;
    const done = await write("/names/replace", asked);
    [name.value, session.place] = ["", null];
    const backups = t(
      `Le copie di sicurezza in ${done.backups} contengono ancora il nome: eliminale se non ti servono.`,
      `The backups in ${done.backups} still hold the name: delete them if you do not need them.`,
    );
    return [
      h("p", "success", `${t("Sostituito in", "Replaced in")} ${texts(done.found)}.`),
      notes(done.backups ? [backups] : []),
    ];
  }

  return card(
    t("Sostituisci un nome", "Replace a name"),
    h(
      "p",
      "hint",
      t(
        "In tutto lo studio, come parola intera, maiuscola o minuscola.",
        "Throughout the study, as a whole word, in any case.",
      ),
    ),
    h(
      "div",
      "row fields",
      field(t("Nome", "Name"), name),
      field(t("Sostituisci con", "Replace with"), replacement),
      slowButton(t("Cerca…", "Find…"), () => place.of(replace)),
    ),
    place.element,
  );
}

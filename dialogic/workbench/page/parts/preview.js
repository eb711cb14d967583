/** One file before it is imported: what to take from it, and the records that this gives. */

import { button, field, select, tick } from "../controls.js";
import { h, shortened } from "../dom.js";
import { ngettext, pgettext, t, texts } from "../language.js";
import { notes } from "../messages.js";
import { session } from "../session.js";
import { hasSuffix } from "./dropping.js";

/** @typedef {{name: string, choices: Choices, preview: Preview | null, guessed?: string[]}} Staged */

/**
 * @param {Staged} file
 * @param {(choices: Partial<Choices>) => unknown} change
 * @param {() => unknown} remove
 * @param {boolean} several whether other files wait beside it
 */
export function previewCard({ name, choices, preview, guessed = [] }, change, remove, several) {
  const count = preview?.total && !choices.attributes ? texts(preview.total) : "";
  const heading = h(
    "div",
    "row",
    h("h3", {}, name),
    h("span", "hint grow", preview ? count : t("Reading…")),
    button(t("Remove"), remove, { class: "quiet small" }),
  );
  if (!preview) return h("section", "staged", heading);
  const role = t("It only has data on the respondents, to join to the other files");
  const attributes =
    preview.kind === "table" &&
    (several || choices.attributes) &&
    tick(role, Boolean(choices.attributes), (ticked) => change({ attributes: ticked }));
  if (choices.attributes) return h("section", "staged", heading, attributes);
  const settings = [
    preview.kind === "table" && tableChoices(choices, preview, change, guessed),
    hasSuffix(name, session.start.formats.interviews) && splitChoice(choices, preview, change),
    interviewerChoice(choices, preview, change),
    coderChoice(choices, preview, change),
  ].filter(Boolean);
  const foreign =
    preview.foreign &&
    tick(t("Label it though it is not Italian"), Boolean(choices.any_language), (ticked) =>
      change({ any_language: ticked }),
    );
  return h(
    "section",
    "staged",
    heading,
    notes(preview.problem ? [preview.problem] : [], "problem"),
    foreign,
    notes([...preview.notices.filter((each) => !preview.details[each]), ...codedNotes(preview)]),
    Object.entries(preview.details).map(detailed),
    h(
      "div",
      "halves",
      settings.length > 0 && h("div", "stack", settings, attributes),
      preview.records.length > 0 && records(preview),
    ),
  );
}

/** Whether its card has a control that may mend its problem. @param {Preview} preview */
export function offersChoices({ foreign, columns, speakers, label_columns, sheets = [] }) {
  return foreign || sheets.length > 1 || [columns, speakers, label_columns].some((x) => x?.length);
}

/** A notice that opens on every line that it is about. @param {[string, string[]]} entry */
function detailed([notice, lines]) {
  const items = lines.map((line) => h("li", {}, line));
  return h("details", "notice detailed", h("summary", {}, notice), h("ul", { tabindex: 0 }, items));
}

/** @param {Preview} preview */
function codedNotes({ checked, unusable = [] }) {
  return [
    checked
      ? ngettext(
          "{count:,} span is already checked, and stays as it is.",
          "{count:,} spans are already checked, and stay as they are.",
          checked,
        )
      : "",
    unusable.length > 0
      ? ngettext(
          "This is no repertoire, so its spans are left to code: {names}. To keep it, first add it under Study in an open study.",
          "These are no repertoires, so their spans are left to code: {names}. To keep them, first add them under Study in an open study.",
          unusable.length,
          { names: unusable },
        )
      : "",
  ].filter(Boolean);
}

/** @param {Choices} choices @param {Preview} preview @param {(choices: Partial<Choices>) => unknown} change */
function coderChoice(choices, { label_columns: columns = [] }, change) {
  if (!columns.length) return null;
  const options = ["", ...columns].map((name) => /** @type {[string, string]} */ ([name, name]));
  return field(
    t("Labels to take"),
    select(options, choices.label_column, (name) => change({ label_column: name || undefined })),
  );
}

/** @param {string[]} names @param {string} name @param {boolean} ticked */
function toggled(names, name, ticked) {
  return [...names.filter((each) => each !== name), ...(ticked ? [name] : [])];
}

/**
 * @param {Choices} choices @param {Preview} preview @param {(choices: Partial<Choices>) => unknown} change
 * @param {string[]} guessed the columns that were ticked for her, which are listed first
 */
function tableChoices(choices, preview, change, guessed) {
  const { columns = [], sheets = [] } = preview;
  const taken = () => choices.text_column ?? preview.text_column ?? [];
  /** @param {string} none @returns {[string, string][]} */
  const names = (none) => [
    ["", none],
    ...columns.map(({ name }) => /** @type {[string, string]} */ ([name, shortened(name, 50)])),
  ];
  const listed = [true, false].flatMap((first) =>
    columns.filter(({ name }) => guessed.includes(name) === first),
  );
  const ticks = listed.map(({ name, question, examples }) =>
    tick(
      [
        h("b", {}, shortened(question || name, 140)),
        h("span", "hint", shortened(examples.join(" · "), 80)),
      ],
      taken().includes(name),
      (ticked) => {
        const chosen = toggled(taken(), name, ticked);
        change({
          text_column: columns.map((each) => each.name).filter((each) => chosen.includes(each)),
        });
      },
    ),
  );
  const auto = t("automatic");
  /** @param {string} sheet */
  const chooseSheet = (sheet) =>
    change({
      sheet: sheet || undefined,
      text_column: undefined,
      id_column: undefined,
      question_column: undefined,
    });
  const sheet =
    sheets.length > 1 &&
    field(
      t("Sheet"),
      select(
        [["", auto], ...sheets.map((name) => /** @type {[string, string]} */ ([name, name]))],
        choices.sheet,
        chooseSheet,
      ),
    );
  if (!columns.length) return sheet;
  return [
    h("fieldset", {}, h("legend", {}, t("Columns to code")), h("div", "ticks", ticks)),
    h(
      "div",
      "row fields",
      sheet,
      field(
        t("Respondent"),
        select(names(auto), choices.id_column ?? preview.id_column, (name) =>
          change({ id_column: name || undefined }),
        ),
      ),
      taken().length === 1 &&
        field(
          t("Question column"),
          select(names(auto), choices.question_column ?? preview.question_column, (name) =>
            change({ question_column: name || undefined }),
          ),
        ),
    ),
  ];
}

/** @param {Choices} choices @param {Preview} preview @param {(choices: Partial<Choices>) => unknown} change */
function interviewerChoice(choices, preview, change) {
  const asking = () => choices.interviewer ?? preview.interviewer ?? [];
  const ticks = (preview.speakers ?? []).map(([speaker, turns]) =>
    tick(
      [
        h("b", {}, speaker),
        h("span", "hint", ngettext("{count:,} turn", "{count:,} turns", turns)),
      ],
      asking().includes(speaker),
      (ticked) => change({ interviewer: toggled(asking(), speaker, ticked) }),
    ),
  );
  return (
    ticks.length > 0 &&
    h("fieldset", {}, h("legend", {}, t("Interviewer (not coded)")), h("div", "ticks", ticks))
  );
}

/** @param {Choices} choices @param {Preview} preview @param {(choices: Partial<Choices>) => unknown} change */
function splitChoice(choices, preview, change) {
  const split = select(
    [
      ["", t("automatic")],
      ["turn", pgettext("split by", "turn")],
      ["paragraph", t("paragraph")],
      ["line", t("line")],
      ["file", t("whole file")],
    ],
    choices.split ?? preview.split,
    (value) => change({ split: value || undefined, interviewer: undefined }),
  );
  return field(t("Split by"), split);
}

/** @param {Preview} preview */
function records(preview) {
  const rows = preview.records.map(({ who, question, text }) =>
    h(
      "li",
      {},
      h("span", "asked", [who, question].filter(Boolean).join(" · ")),
      h("span", "prose", shortened(text, 170)),
    ),
  );
  return h("div", {}, h("p", "legend", t("The first texts")), h("ul", "first-records", rows));
}

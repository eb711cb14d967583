/**
 * Words the page from the catalogue that Python uses too, in dialogic/messages.
 *
 * Babel finds the messages by the names `t`, `ngettext` and `pgettext`. It sees only plain string
 * literals, and no call that stands among the arguments of another of the three.
 */

import italian from "/messages/it.js";

/** @typedef {Record<string, string | number | string[]>} Facts */

/** As in Python's `str.format`: `{name}`, or `{name:,}` for a number with its thousands grouped. */
const PLACEHOLDER = /\{(\w+)(:,)?\}/g;
const CONTEXT_SEPARATOR = "\u0004";

/** @type {"it" | "en"} */
export let language = "it";

/** @param {"it" | "en"} chosen */
export function setLanguage(chosen) {
  language = document.documentElement.lang = chosen;
}

/**
 * A message in the page's language, such as `t("Code as {coder}", { coder })`.
 * @param {string} english @param {Facts} facts
 */
export function t(english, facts = {}) {
  return filled(translation(english) ?? english, facts);
}

/**
 * A message whose form depends on `count`, which is also one of its facts.
 * @param {string} singular @param {string} plural @param {number} count @param {Facts} facts
 */
export function ngettext(singular, plural, count, facts = {}) {
  const forms = translation(singular) ?? [singular, plural];
  return filled(forms, { count, ...facts });
}

/**
 * A message whose English has another translation elsewhere. `context` tells them apart.
 * @param {string} context @param {string} english @param {Facts} facts
 */
export function pgettext(context, english, facts = {}) {
  return filled(translation(context + CONTEXT_SEPARATOR + english) ?? english, facts);
}

/** @param {string} key */
function translation(key) {
  return language === "it" ? italian[key] : undefined;
}

/** @param {string | string[]} forms a template, or its singular and plural @param {Facts} facts */
function filled(forms, facts) {
  const template = Array.isArray(forms) ? forms[facts.count === 1 ? 0 : 1] : forms;
  return template.replace(PLACEHOLDER, (_placeholder, name, grouped) =>
    grouped ? number(Number(facts[name])) : [facts[name]].flat().join(", "),
  );
}

// Italian would leave four digits ungrouped, unlike the reports.
const GROUPED = { useGrouping: true };
const NUMBERS = {
  it: new Intl.NumberFormat("it", GROUPED),
  en: new Intl.NumberFormat("en", GROUPED),
};
/** @type {Intl.DateTimeFormatOptions} */
const MOMENT = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
const MOMENTS = {
  it: new Intl.DateTimeFormat("it", MOMENT),
  en: new Intl.DateTimeFormat("en-GB", MOMENT),
};

/** @param {number} value */
export function number(value) {
  return NUMBERS[language].format(value);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {string | number} time */
export function moment(time) {
  return MOMENTS[language].format(new Date(time));
}

/** @param {number} count */
export function texts(count) {
  return ngettext("{count:,} text", "{count:,} texts", count);
}

/** @param {number} count */
export function spans(count) {
  return ngettext("{count:,} span", "{count:,} spans", count);
}

/** The fields that the readers add have English names. @param {string} name */
export function fieldName(name) {
  const names = new Map([
    ["question", t("question")],
    ["respondent", t("respondent")],
    ["speaker", t("speaker")],
    ["themes", t("themes")],
    ["time", t("time")],
  ]);
  return names.get(name) ?? name;
}

/** @param {string} kind of an action in the history */
export function actionName(kind) {
  /** @type {Record<string, string>} */
  const names = {
    label: t("repertoire chosen"),
    accept_text: t("text accepted"),
    uncheck: t("check removed"),
    split: pgettext("action", "split"),
    join: pgettext("action", "join"),
    move: t("cut moved"),
    themes: t("themes"),
    take_themes: t("suggested themes taken"),
    no_themes: t("no theme"),
    note: t("note"),
    aside: t("set aside"),
    starred: t("star"),
    bulk_accept: t("bulk acceptance"),
    bulk_label: t("bulk relabelling"),
    merge: t("copy merged"),
    consensus: t("consensus"),
    blind: t("blind sample"),
    audit: t("audit sample"),
    define: t("definition"),
    weights: t("weights"),
    add: t("files added"),
    workbook: t("corrected file merged"),
    edit_text: t("text edited"),
    edit_field: t("fields edited"),
    join_fields: t("fields edited"),
    drop_field: t("field removed"),
    choose_respondent: t("respondent chosen"),
    rename_theme: t("theme renamed or deleted"),
    rename_repertoire: t("repertoire renamed or deleted"),
  };
  return names[kind] ?? kind;
}

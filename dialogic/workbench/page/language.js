/** Each sentence stands in Italian and in English where it is used. */

/** @type {"it" | "en"} */
export let language = "it";

/** @param {"it" | "en"} chosen */
export function setLanguage(chosen) {
  language = document.documentElement.lang = chosen;
}

/** @param {string} italian @param {string} english */
export function t(italian, english) {
  return language === "it" ? italian : english;
}

/** @type {Record<string, Intl.NumberFormat>} */
const NUMBERS = { it: new Intl.NumberFormat("it"), en: new Intl.NumberFormat("en") };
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
  return `${number(count)} ${count === 1 ? t("testo", "text") : t("testi", "texts")}`;
}

/** @param {number} count */
export function spans(count) {
  return `${number(count)} ${count === 1 ? t("stralcio", "span") : t("stralci", "spans")}`;
}

const FIELDS = new Map([
  ["question", "domanda"],
  ["respondent", "rispondente"],
  ["speaker", "parlante"],
  ["themes", "temi"],
  ["time", "tempo"],
]);

/** The fields that the readers add have English names. @param {string} name */
export function fieldName(name) {
  return t(FIELDS.get(name) ?? name, name);
}

/** @param {string} kind of an action in the history */
export function actionName(kind) {
  /** @type {Record<string, string>} */
  const names = {
    label: t("repertorio scelto", "repertoire chosen"),
    accept_text: t("testo accettato", "text accepted"),
    uncheck: t("controllo tolto", "check removed"),
    split: t("divisione", "split"),
    join: t("unione", "join"),
    move: t("taglio spostato", "cut moved"),
    themes: t("temi", "themes"),
    note: t("nota", "note"),
    aside: t("da parte", "set aside"),
    bulk_accept: t("accettazione in blocco", "bulk acceptance"),
    bulk_label: t("ricodifica in blocco", "bulk relabelling"),
    merge: t("copia unita", "copy merged"),
    consensus: t("consenso", "consensus"),
    blind: t("campione cieco", "blind sample"),
    audit: t("campione di verifica", "audit sample"),
    define: t("definizione", "definition"),
    add: t("file aggiunti", "files added"),
  };
  return names[kind] ?? kind;
}

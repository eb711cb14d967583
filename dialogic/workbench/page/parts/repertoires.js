/** How a repertoire looks, and finding one by typing. */

import { button, input, openDialog } from "../controls.js";
import { classes, fill, h } from "../dom.js";
import { t } from "../language.js";
import { session } from "../session.js";

/** @param {string} label @returns {Repertoire} */
export function repertoire(label) {
  const unknown = {
    label,
    name: label,
    other_name: label,
    family: "other",
    definition: "",
    edited: false,
    difference: "",
    examples: [],
  };
  return session.summary.repertoires.find((each) => each.label === label) ?? unknown;
}

/** How a repertoire differs from its nearest, and its examples. @param {Repertoire} each */
export function guide({ difference, examples }) {
  return (
    examples.length > 0 &&
    h(
      "span",
      "guide hint",
      h("span", {}, difference),
      h(
        "span",
        {},
        `${t("Examples invented by a model:")} `,
        h("i", { lang: "it" }, quoted(examples)),
      ),
    )
  );
}

/** The definition and the guide, for a tooltip. @param {Repertoire} each */
export function guideText({ definition, difference, examples }) {
  const invented =
    examples.length > 0 && `${t("Examples invented by a model:")} ${quoted(examples)}`;
  return [definition, difference, invented].filter(Boolean).join("\n");
}

/** @param {string[]} examples */
function quoted(examples) {
  return examples.map((example) => `«${example}»`).join(" ");
}

/** @param {string} family */
export function sign(family) {
  const found = session.summary.families.find((each) => each.family === family);
  return h("span", { class: `sign ${family}`, "aria-hidden": "true" }, found?.sign);
}

/** A checked label is filled and ticked. A suggested one is dashed, and asks.
 * @param {string | null} label @param {boolean} checked
 */
export function tag(label, checked = true) {
  if (!label) return h("span", "tag other suggested", t("to code"));
  const { family, name } = repertoire(label);
  const kind = classes("tag", family, checked ? "checked" : "suggested");
  return h("span", kind, sign(family), name, checked ? " ✓" : " ?");
}

/** @param {Span} span */
export function spanClasses(span) {
  const family = span.label ? repertoire(span.label).family : "other";
  return classes("span", family, span.checked ? "checked" : "suggested", span.aside && "aside");
}

/** @param {string} name */
export function folded(name) {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/**
 * Names that start so come first, and among equals those that were suggested.
 * @param {string} typed @param {string[]} suggested
 */
export function findRepertoires(typed, suggested = []) {
  const query = folded(typed);
  const scattered = new RegExp(`^${Array.from(query.replaceAll(" ", "")).join(".*")}`, "u");
  /** @param {Repertoire} each */
  const rank = (each) => {
    const [name, other] = [folded(each.name), folded(each.other_name)];
    const tests = [
      name === query,
      name.startsWith(query),
      name.includes(` ${query}`),
      other.startsWith(query),
      name.includes(query),
      query.length < 12 && scattered.test(name),
    ];
    const place = suggested.indexOf(each.label);
    return tests.includes(true) ? 10 * tests.indexOf(true) + (place < 0 ? 9 : place) : -1;
  };
  return session.summary.repertoires
    .filter((each) => rank(each) >= 0)
    .sort((a, b) => rank(a) - rank(b));
}

/** Every repertoire as a button, by family.
 * @param {(label: string) => unknown} choose @param {Repertoire[]} shown
 */
export function palette(choose, shown = session.summary.repertoires) {
  return session.summary.families.map(({ family, name }) => {
    const members = shown.filter((each) => each.family === family);
    const buttons = members.map((each) =>
      button(each.name, () => choose(each.label), {
        class: "chip",
        title: guideText(each),
        "data-label": each.label,
      }),
    );
    const title = h("span", "family", sign(family), name);
    return (
      members.length > 0 &&
      h("div", { class: `palette ${family}`, role: "group", "aria-label": name }, title, buttons)
    );
  });
}

/** @param {string} title @returns {Promise<string | null>} */
export function chooseRepertoire(title) {
  return new Promise((resolve) => {
    /** @param {string} label */
    const choose = (label) => {
      resolve(label);
      dialog.close();
    };
    const found = h("div", {}, palette(choose));
    const prompt = t("Type to find, then Enter");
    const finder = input({ "aria-label": prompt, placeholder: prompt });
    const matches = () => findRepertoires(finder.value);
    finder.oninput = () =>
      fill(found, palette(choose, matches().slice(0, finder.value ? 1 : undefined)));
    finder.onkeydown = (event) => {
      if (event.key !== "Enter" || !finder.value || !matches().length) return;
      event.preventDefault();
      choose(matches()[0].label);
    };
    const dialog = openDialog(title, [finder, found]);
    dialog.addEventListener("close", () => resolve(null));
  });
}

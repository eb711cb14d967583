/** Finding themes: frequent and typical words, each leading to spans that can be given a theme. */

import { button, field, input, select, slowButton } from "../controls.js";
import { fill, h, shortened } from "../dom.js";
import { fieldName, ngettext, number, percent, spans, t } from "../language.js";
import { outcome, toast } from "../messages.js";
import { excerptList, pager } from "../parts/excerpts.js";
import { read, write } from "../server.js";
import { go, perStudy, session } from "../session.js";

const MOST_VALUES = 30; // a field with more is no grouping
const remembered = perStudy(() => ({ among: "{}", words: "", offset: 0 }), "themes");

/** @returns {Promise<View>} */
export async function themesScreen() {
  const state = remembered();
  /** @type {Filters} */
  const filters = await read("/filters");
  const groups = groupsOf(filters);
  if (!groups.some(([value]) => value === state.among)) state.among = "{}";
  const [lists, rows, known] = [h("div", "stack"), h("div"), h("datalist", { id: "themes" })];
  const title = h("h1", { class: "grow", "aria-live": "polite" });
  const [listed, given] = [outcome(), outcome()];
  const theme = input({ list: known.id, required: true });
  /** The spans that she ticked, on any page of these words. @type {Map<string, Excerpt>} */
  const ticked = new Map();
  const give = slowButton("", () => given.of(giveTheme), { class: "primary" });
  const all = button(t("Tick this page"), tickPage);
  const giving = h("div", "row fields giving", all, field(t("Theme"), theme), known, give);
  theme.onkeydown = (event) => event.key === "Enter" && !event.isComposing && give.click();
  let [listings, searches] = [0, 0];

  async function listWords() {
    const ticket = ++listings;
    fill(lists, h("p", "hint", t("Counting the words…")));
    /** @type {Phrases} */
    const found = await read("/phrases", { filter: JSON.parse(state.among) });
    if (ticket !== listings) return;
    const part = t("Counted in {count:,} texts taken at random.", { count: found.counted });
    fill(
      lists,
      found.counted < found.texts && h("p", "hint", part),
      state.among !== "{}" && wordList(t("Typical of these texts"), found.typical),
      wordList(t("Frequent words"), found.words),
      wordList(t("Frequent phrases"), found.phrases),
    );
  }

  /** @param {string} heading @param {Phrase[]} phrases */
  function wordList(heading, phrases) {
    const entries = phrases.map(([words, texts, share, elsewhere]) => {
      const count =
        elsewhere === null
          ? number(texts)
          : t("{here} against {elsewhere}", {
              here: percent(share),
              elsewhere: percent(elsewhere),
            });
      const look = { class: "small", "aria-pressed": `${words === state.words}`, value: words };
      return button([words, " ", h("span", "hint", count)], () => choose(words), look);
    });
    const none = h("p", "hint", t("None stands out."));
    return h(
      "section",
      {},
      h("h2", {}, heading),
      h("div", "words", entries.length ? entries : none),
    );
  }

  /** @param {string} words */
  function choose(words) {
    state.words = words;
    ticked.clear();
    for (const each of lists.querySelectorAll("button"))
      each.ariaPressed = `${each.value === words}`;
    return search();
  }

  async function search(offset = 0) {
    const ticket = ++searches;
    if (!state.words) {
      giving.hidden = true;
      title.textContent = t("Themes");
      const how = t(
        "Choose a word or a phrase to read its passages. Tick those that belong together, and give them a theme. It will then be suggested as you code.",
      );
      return void fill(rows, h("p", "hint", how));
    }
    const filter = { ...JSON.parse(state.among), words: `"${state.words}"` };
    /** @type {{total: number, rows: Excerpt[]}} */
    const found = await read("/search", { filter, offset });
    if (ticket !== searches) return;
    [state.offset, giving.hidden] = [offset, !found.total];
    title.textContent = `«${state.words}»: ${spans(found.total)}`;
    const list = excerptList(found.rows);
    found.rows.forEach((row, at) => {
      list.children[at].prepend(tickBox(row));
    });
    fill(rows, list, pager(offset, found.total, search));
    drawGive();
  }

  /** @param {Excerpt} row */
  function tickBox(row) {
    const key = `${row.record} ${row.start}`;
    const box = input({
      type: "checkbox",
      checked: ticked.has(key),
      "aria-label": shortened(row.text, 80),
      onchange: () => {
        box.checked ? ticked.set(key, row) : ticked.delete(key);
        drawGive();
      },
    });
    return box;
  }

  /** Pressed again, it takes the ticks off. */
  function tickPage() {
    const boxes = [...rows.querySelectorAll("input")];
    const wanted = boxes.some((box) => !box.checked);
    for (const box of boxes) if (box.checked !== wanted) box.click();
  }

  function drawGive() {
    give.disabled = !ticked.size;
    give.textContent = ngettext("Give to {count:,} span", "Give to {count:,} spans", ticked.size);
  }

  async function giveTheme() {
    theme.value = theme.value.trim();
    if (!theme.reportValidity()) return;
    const places = [...ticked.values()].map(({ record, start, end }) => [record, start, end]);
    const { changed, name } = await write("/themes/give", { places, theme: theme.value });
    toast(
      ngettext(
        '"{theme}" given to {count:,} span.',
        '"{theme}" given to {count:,} spans.',
        changed,
        {
          theme: name,
        },
      ),
    );
    ticked.clear();
    await refresh();
  }

  async function refresh() {
    /** @type {string[]} */
    const used = await read("/themes");
    fill(
      known,
      used.map((each) => new Option(each)),
    );
    await search(state.offset);
  }

  const among = select(groups, state.among, (value) => {
    state.among = value;
    choose("");
    return listed.of(listWords);
  });
  await refresh();
  listed.of(listWords);
  const side = h(
    "aside",
    { class: "card stack", "aria-label": t("Frequent words") },
    button(t("Decide the themes of the checked texts"), () => {
      Object.assign(session, { scope: "themes", place: null });
      go("code");
    }),
    field(t("Texts"), among),
    listed.element,
    lists,
  );
  const main = h("section", "card stack", title, giving, given.element, rows);
  return {
    element: h("div", "page finding", side, main),
    suggestions: () => (state.words ? "hold" : null),
    reversed: refresh,
  };
}

/** Each question and each group, as a filter in JSON. @param {Filters} filters
 * @returns {[string, string][]}
 */
function groupsOf({ questions, fields }) {
  /** @param {Filter} filter @param {string} label @returns {[string, string]} */
  const option = (filter, label) => [JSON.stringify(filter), shortened(label, 70)];
  const groupings = fields.filter(
    ([, values]) => values.length > 1 && values.length <= MOST_VALUES,
  );
  return [
    option({}, t("The whole study")),
    ...questions.map(([question, wording]) => option({ question }, wording)),
    ...groupings.flatMap(([name, values]) =>
      values.map((value) => option({ fields: { [name]: value } }, `${fieldName(name)}: ${value}`)),
    ),
  ];
}

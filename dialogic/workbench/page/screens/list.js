/** All spans, to search, filter and decide at once. */

import { ask, busy, button, field, input, openDialog, select, slowButton } from "../controls.js";
import { fill, h, shortened } from "../dom.js";
import { fieldName, ngettext, pgettext, spans, t } from "../language.js";
import { notes, outcome, toast } from "../messages.js";
import { excerptList, pager } from "../parts/excerpts.js";
import { freshness } from "../parts/freshness.js";
import { chooseRepertoire, repertoire } from "../parts/repertoires.js";
import { notePlaceSoon } from "../place.js";
import { read, write } from "../server.js";
import { perStudy, redraw, session } from "../session.js";

const TYPING_MILLISECONDS = 150;
const remembered = perStudy(
  () => ({ filter: /** @type {Filter} */ ({}), offset: 0, row: -1 }),
  "list",
);

/** @returns {Promise<View>} */
export async function listScreen() {
  const state = remembered();
  /** @type {Filters} */
  let filters = await read("/filters");
  const [count, rows, controls] = [
    h("h1", { class: "grow", "aria-live": "polite" }),
    h("div", { onclick: noteRow }),
    h("div", "stack filters"),
  ];
  const decided = outcome();
  const fresh = freshness(() => search(state.offset));
  let shown = { filter: state.filter, stamp: "", total: 0 };
  let searches = 0;
  const accept = slowButton(t("Accept all"), () => decided.of(() => decideAll(null)));
  const relabel = slowButton(t("Relabel all…"), () =>
    decided.of(async () => {
      const label = await chooseRepertoire(t("Which repertoire?"));
      if (label) await decideAll(label);
    }),
  );

  async function search(offset = 0) {
    const [ticket, filter] = [++searches, state.filter];
    const found = await read("/search", { filter, offset });
    if (ticket !== searches) return;
    if (offset && offset >= found.total) return search();
    state.offset = offset;
    notePlaceSoon();
    shown = { filter, stamp: found.stamp, total: found.total };
    count.textContent = spans(found.total);
    accept.disabled = relabel.disabled = !found.total;
    /** @param {number} to */
    const turn = (to) => search(to).then(() => count.scrollIntoView({ block: "center" }));
    fill(
      rows,
      found.total
        ? [excerptList(found.rows), pager(offset, found.total, turn)]
        : nothingFound(found.absent, filter),
    );
  }

  /** @param {MouseEvent} event */
  function noteRow(event) {
    const row = /** @type {HTMLElement} */ (event.target).closest(".excerpt");
    state.row = row ? [...rows.querySelectorAll(".excerpt")].indexOf(row) : -1;
  }

  /** She comes back to the row that she left by. */
  function focusRow() {
    const row = /** @type {HTMLElement | undefined} */ (
      rows.querySelectorAll(".excerpt")[state.row]
    );
    (row ?? controls.querySelector("input"))?.focus();
    row?.scrollIntoView({ block: "center" });
  }

  /** @param {string | null} label */
  async function decideAll(label) {
    const { filter, stamp, total } = shown;
    const name = label && repertoire(label).name;
    const effect = name
      ? ngettext(
          'The whole list ({count:,} span) becomes "{repertoire}", even what is checked already.',
          'The whole list ({count:,} spans) becomes "{repertoire}", even what is checked already.',
          total,
          { repertoire: name },
        )
      : ngettext(
          "In the whole list ({count:,} span) the suggestions become decisions.",
          "In the whole list ({count:,} spans) the suggestions become decisions.",
          total,
        );
    const except = !name && h("p", {}, t("Spans that were put aside are left out."));
    const recorded = t(
      "It is recorded as a bulk action, and can be undone. Reports count such spans as unchecked.",
    );
    const action = name ? t("Relabel") : t("Accept");
    if (
      !(await ask(
        t("Decide in bulk?"),
        [h("p", {}, effect), except, h("p", "hint", recorded)],
        action,
      ))
    )
      return;
    try {
      const { changed, in_audit, aside } = await write("/bulk", { filter, stamp, label });
      const audit = ngettext(
        "{count:,} span is left to be read, as part of the audit sample.",
        "{count:,} spans are left to be read, as part of the audit sample.",
        in_audit,
      );
      const done = ngettext(
        "Decided in bulk: {count:,} span.",
        "Decided in bulk: {count:,} spans.",
        changed,
      );
      const putOff = ngettext(
        "{count:,} span that was put aside stays so.",
        "{count:,} spans that were put aside stay so.",
        aside,
      );
      toast([done, in_audit && audit, aside && putOff].filter(Boolean).join(" "));
    } finally {
      await search(state.offset);
    }
  }

  /** @param {Filter} change */
  function narrow(change) {
    [state.filter, state.row] = [{ ...state.filter, ...change }, -1];
    return search();
  }

  function drawControls() {
    const reset = () => {
      [state.filter, state.row] = [{}, -1];
      drawControls();
      return search();
    };
    const odd = button(t("Possible inconsistencies"), () => busy(odd, showOutliers));
    fill(
      controls,
      filterControls(filters, state.filter, narrow),
      button(t("Clear the filters"), reset, { class: "quiet" }),
      odd,
    );
  }

  drawControls();
  await search(state.offset);
  const side = h("aside", { class: "card side", "aria-label": t("Filters") }, controls);
  const main = h(
    "section",
    "card",
    h("div", "row", count, accept, relabel),
    decided.element,
    fresh.element,
    rows,
  );
  return {
    ...fresh,
    element: h("div", "page split", side, main),
    shown: focusRow,
    async reversed({ kind }) {
      if (kind === "define" || kind === "blind") return redraw();
      filters = await read("/filters");
      const all = () => [...controls.querySelectorAll("input, select, button")];
      const focused = all().indexOf(/** @type {Element} */ (document.activeElement));
      drawControls();
      /** @type {HTMLElement | undefined} */ (all()[focused])?.focus();
      await search(state.offset);
    },
  };
}

/** @param {Filters} filters @param {Filter} filter @param {(change: Filter) => unknown} narrow */
function filterControls(filters, filter, narrow) {
  let timer = 0;
  /** @param {() => Filter} change */
  const soon = (change) => () => {
    clearTimeout(timer);
    timer = setTimeout(() => narrow(change()), TYPING_MILLISECONDS);
  };
  /** @param {string} label @param {string[][]} options @param {string | undefined} chosen @param {(value?: string) => unknown} choose */
  const menu = (label, options, chosen, choose) =>
    (options.length > 0 || Boolean(chosen)) &&
    field(
      label,
      select(
        [
          ["", "—"],
          ...withChosen(options, chosen).map(
            ([value, name]) => /** @type {[string, string]} */ ([value, shortened(name, 70)]),
          ),
        ],
        chosen,
        (value) => choose(value || undefined),
      ),
    );

  const words = input({
    type: "search",
    value: filter.words,
    placeholder: t('words, or "a phrase"'),
  });
  words.oninput = soon(() => ({ words: words.value }));
  const { families, repertoires } = session.summary;
  const coding = families.flatMap(({ family, name, sign }) => {
    const members = repertoires
      .filter((each) => each.family === family)
      .map((each) => [`label:${each.label}`, `\u2003${each.name}`]);
    return members.length ? [[`family:${family}`, `${sign} ${name}`], ...members] : [];
  });
  const chosenCoding = filter.label
    ? `label:${filter.label}`
    : filter.family && `family:${filter.family}`;

  let [name, value] = Object.entries(filter.fields ?? {})[0] ?? [];
  const values = h("datalist", { id: "field-values" });
  const typed = input({ value, list: values.id });
  const valueField = field(t("Value"), typed, values);
  const fields = () => ({ fields: name && typed.value ? { [name]: typed.value } : {} });
  typed.oninput = soon(fields);
  const offerValues = () => {
    valueField.hidden = !name;
    fill(
      values,
      filters.fields.find(([each]) => each === name)?.[1].map((each) => new Option(each)),
    );
  };
  offerValues();
  return [
    field(t("Search"), words),
    menu(
      t("Question"),
      filters.questions.map(([id, wording]) => [`${id}`, wording]),
      filter.question?.toString(),
      (id) => narrow({ question: id ? Number(id) : undefined }),
    ),
    menu(t("Repertoire"), coding, chosenCoding, (chosen) =>
      narrow({
        label: chosen?.match(/^label:(.*)/s)?.[1],
        family: chosen?.match(/^family:(.*)/)?.[1],
      }),
    ),
    menu(
      t("State"),
      [
        ["suggested", t("to check")],
        ["checked", pgettext("spans", "checked")],
        ["bulk", t("decided in bulk")],
        ["aside", t("put aside")],
      ],
      filter.state,
      (state) => narrow({ state }),
    ),
    menu(
      t("Doubt"),
      [
        ["doubtful", t("doubtful suggestions")],
        ["sure", t("surer suggestions")],
      ],
      filter.doubt,
      (doubt) => narrow({ doubt }),
    ),
    menu(
      t("Theme"),
      filters.themes.map((theme) => [theme, theme]),
      filter.theme,
      (theme) => narrow({ theme }),
    ),
    menu(
      t("Field"),
      filters.fields.map(([each]) => [each, fieldName(each)]),
      name,
      (chosen) => {
        [name, typed.value] = [chosen ?? "", ""];
        offerValues();
        narrow(fields());
      },
    ),
    valueField,
  ];
}

/** A filter stays in its menu when what it names is gone, so that she can see it and lift it.
 * @param {string[][]} options @param {string | undefined} chosen
 */
function withChosen(options, chosen) {
  if (!chosen || options.some(([value]) => value === chosen)) return options;
  return [...options, [chosen, t("{name} (gone)", { name: chosen.replace(/^label:/, "") })]];
}

/** @param {string[]} absent the filters that name what the study lacks @param {Filter} filter */
function nothingFound(absent, { theme = "", label = "", fields = {} }) {
  const [name, value] = Object.entries(fields)[0] ?? ["", ""];
  const field = fieldName(name);
  /** @type {Record<string, string>} */
  const causes = {
    question: t("That question is no longer in the study."),
    label: t('The repertoire "{label}" is no longer in the study.', { label }),
    theme: t('No span has the theme "{theme}" any more.', { theme }),
    fields: t('No text has "{value}" as its {field}.', { value, field }),
  };
  const reasons = notes(absent.map((each) => causes[each]));
  return h("div", "stack", reasons, h("p", "hint", t("No span matches the filters.")));
}

async function showOutliers() {
  const { rows } = await read("/outliers", {});
  const about = rows.length
    ? t("Checked spans for which the rest of the study would suggest another repertoire.")
    : t("None so far. It takes at least twenty checked spans.");
  openDialog(t("Possible inconsistencies"), [h("p", "hint", about), excerptList(rows)], "wide");
}

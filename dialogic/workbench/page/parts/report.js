/** A report's findings, figures and tables. A click on a mark or a row leads to its excerpts. */

import { button, card } from "../controls.js";
import { classes, h } from "../dom.js";
import { t } from "../language.js";
import { notes } from "../messages.js";

const MOST_OPEN_ROWS = 12;

/** @typedef {(mark: Mark, title: string) => unknown} Follow */

/** @param {StudyReport} report @param {Follow} follow */
export function drawReport(report, follow) {
  const hint = t("Click a bar or a row to read its spans.");
  return [
    card(
      t("In short"),
      findings(report.findings),
      notes([...new Set([...report.cautions, ...report.notices])]),
      h("p", "hint", hint),
    ),
    report.sections.map((section) =>
      card(
        section.title,
        notes(section.notes, ""),
        h(
          "div",
          "figures",
          section.figures.map((each) => figure(each, follow)),
        ),
        section.tables.map((each) => table(each, follow)),
      ),
    ),
    card(t("Methods"), h("p", "prose", report.methods)),
  ];
}

/** @param {string[]} sentences */
export function findings(sentences) {
  return h(
    "ul",
    "findings",
    sentences.map((sentence) => h("li", {}, sentence)),
  );
}

/** @param {Figure} drawn @param {Follow} follow */
function figure({ svg, title, caption }, follow) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", title);
  picture.onclick = (event) => {
    const mark = /** @type {Element} */ (event.target).closest(".mark");
    if (!(mark instanceof SVGElement)) return;
    const name = mark.querySelector("title")?.textContent ?? title;
    const { group } = mark.dataset;
    const whole = group && !name.includes(group) ? `${group} · ${name}` : name;
    follow(/** @type {Mark} */ ({ ...mark.dataset }), whole);
  };
  return h("figure", {}, picture, h("figcaption", "hint", caption));
}

/** @param {Table} shown @param {Follow} [follow] */
export function table({ title, columns, rows, numeric, note, matrix, keys }, follow) {
  /** @param {number} at */
  const kind = (at) => classes(numeric[at] && "numeric");
  const body = rows.map(([first, ...cells], row) => {
    const mark = follow && keys[row] && Object.keys(keys[row]).length > 0 && keys[row];
    const name = mark ? button(first, () => follow(mark, first), { class: "link" }) : first;
    return h(
      "tr",
      {},
      h(first ? "th" : "td", { scope: first && "row" }, first && name),
      cells.map((cell, at) => h("td", kind(at + 1), cell)),
    );
  });
  const head = h(
    "tr",
    {},
    columns.map((name, at) => h(name ? "th" : "td", kind(at), h("span", {}, name))),
  );
  const scroller = { class: "scroller", tabindex: 0, role: "group", "aria-label": title };
  return [
    h(
      "details",
      { open: rows.length <= MOST_OPEN_ROWS && !matrix },
      h("summary", {}, title),
      h(
        "div",
        scroller,
        h("table", classes(matrix && "matrix"), h("thead", {}, head), h("tbody", {}, body)),
      ),
    ),
    note && h("p", "hint", note),
  ];
}

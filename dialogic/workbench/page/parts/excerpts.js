/** Spans as rows, each of which leads to its text. */

import { button } from "../controls.js";
import { h, shortened } from "../dom.js";
import { percent, t } from "../language.js";
import { goToSpan } from "../session.js";
import { repertoire, spanClasses, tag } from "./repertoires.js";

const PAGE = 50;

/** @param {Excerpt[]} rows */
export function excerptList(rows) {
  return h(
    "ul",
    "excerpts",
    rows.map((row) => h("li", {}, excerpt(row))),
  );
}

/** @param {Excerpt} row */
function excerpt(row) {
  const first = row.suggestions[0];
  const about = [
    row.checked ? row.coder : first && percent(first.score),
    row.bulk && t("in bulk"),
    row.aside && t("aside"),
    row.expected && t("elsewhere: {repertoire}", { repertoire: repertoire(row.expected).name }),
  ];
  return button(
    [
      h("span", "number", row.record),
      h(
        "span",
        "wording",
        row.question && h("span", "asked", row.question),
        h(
          "span",
          "prose",
          h("span", "context", row.before),
          h("span", spanClasses(row), row.text),
          h("span", "context", row.after),
        ),
        remarks(row),
      ),
      h(
        "span",
        "verdict",
        tag(row.label, row.checked),
        h("span", "hint", about.filter(Boolean).join(" · ")),
      ),
    ],
    () => goToSpan(row.record, row.start),
    { class: "excerpt" },
  );
}

/** @param {Span} span */
export function remarks(span) {
  const themes = span.themes.map((theme) => h("span", "theme", theme));
  const note = span.note && h("span", "note", `✎ ${shortened(span.note, 300)}`);
  return (themes.length > 0 || note) && h("span", "remarks", themes, note);
}

/** @param {number} offset @param {number} total @param {(offset: number) => unknown} turn */
export function pager(offset, total, turn) {
  const last = Math.min(total, offset + PAGE);
  return (
    total > PAGE &&
    h(
      "div",
      "row centre pager",
      button(t("← Previous"), () => turn(offset - PAGE), {
        disabled: offset === 0,
      }),
      t("{first:,}–{last:,} of {total:,}", { first: offset + 1, last, total }),
      button(t("Next →"), () => turn(offset + PAGE), { disabled: last === total }),
    )
  );
}

/** A text with its spans, and the places at which it can be cut. */

import { classes, h } from "../dom.js";
import { ngettext, t } from "../language.js";
import { spanClasses, tag } from "../parts/repertoires.js";

/** Before a word, and after punctuation that was typed with no space. */
const BEFORE_WORD = /(?<=\s)(?=\S)|(?<=[.,;:!?…'’/)])(?=\p{L})/u;
const PAUSE = /[.,;:!?…)]["»”]?\s*$|\n\s*$/;

/** @typedef {{at: number, text: string, pause: boolean}} Word `pause`: punctuation precedes it */
/** @typedef {{kind: "split" | "move", first: number, words: Word[], cursor: number}} Cutting */

/** Offsets count code points, as the server does. @param {Span[]} spans neighbours */
export function wordsOf(spans) {
  /** @type {Word[]} */
  const words = [];
  for (const span of spans) {
    if (words.length) words[words.length - 1].text += span.gap;
    let at = span.start;
    for (const text of span.text.split(BEFORE_WORD)) {
      words.push({ at, text, pause: PAUSE.test(words.at(-1)?.text ?? "") });
      at += Array.from(text).length;
    }
  }
  return words;
}

/**
 * @param {"split" | "move"} kind @param {Span[]} spans @param {number} index
 * @returns {Cutting | null} nothing where no cut can go
 */
export function startCutting(kind, spans, index) {
  const first = kind === "move" ? Math.min(index, spans.length - 2) : index;
  if (first < 0) return null;
  const words = wordsOf(spans.slice(first, first + (kind === "move" ? 2 : 1)));
  const cursor = words.findIndex((word) =>
    kind === "move" ? word.at === spans[first + 1].start : word.pause,
  );
  return words.length > 1
    ? { kind, first, words, cursor: cursor > 0 ? cursor : Math.ceil(words.length / 2) }
    : null;
}

/** @param {Cutting} cutting @param {1 | -1} step @param {boolean} toPause */
export function moveCursor(cutting, step, toPause) {
  const { words } = cutting;
  for (let at = cutting.cursor + step; at > 0 && at < words.length; at += step) {
    cutting.cursor = at;
    if (!toPause || words[at].pause) return;
  }
}

/** @param {Span[]} spans @param {number} current */
export function drawSpans(spans, current) {
  return spans.map((span, index) => drawSpan(span, index, current, null));
}

/** @param {Span} span @param {number} index @param {number} current @param {Cutting | null} cutting
 * @returns {Child}
 */
export function drawSpan(span, index, current, cutting) {
  const gap = index > 0 && span.gap;
  if (cutting?.first === index) return [gap, drawWords(cutting)];
  if (cutting?.kind === "move" && cutting.first === index - 1) return null;
  const here = index === current && !cutting;
  const unshown =
    span.unshown &&
    ngettext(
      "{count:,} more character: divide the span to read on",
      "{count:,} more characters: divide the span to read on",
      span.unshown,
    );
  const marks = [
    span.aside && t("aside"),
    span.starred && "★",
    span.note && "✎",
    span.themes.length > 0 && "#",
  ];
  return [
    gap,
    h(
      "span",
      {
        class: classes("stretch", here && "current"),
        "data-span": index,
        "aria-current": here && "true",
      },
      h("span", spanClasses(span), span.text),
      unshown && h("span", "hint", `… ${unshown}`),
      spanTag(span),
      marks.map((mark) => mark && h("span", "flag", mark)),
    ),
  ];
}

/** A span's label, which gets its tick only once it is on the disk. @param {Span} span */
export function spanTag({ label, checked, unsaved, bulk }) {
  const drawn = tag(label, checked);
  if (bulk && checked) drawn.lastChild?.replaceWith(h("span", "unsure", ` (${t("in bulk")})`));
  if (unsaved && checked) drawn.lastChild?.replaceWith(h("span", "unsure", " …"));
  return drawn;
}

/** @param {Cutting} cutting */
function drawWords({ words, cursor }) {
  const drawn = words.map((word, index) =>
    h(
      "span",
      {
        class: classes(index >= cursor && "after", index === cursor && "current"),
        "data-at": index > 0 && word.at,
      },
      word.text,
    ),
  );
  return h("span", "cutting", drawn);
}

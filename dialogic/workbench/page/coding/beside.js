/** Beside a span: how similar ones were coded, and what was done to this one. */

import { classes, fill, h, shortened } from "../dom.js";
import { actionName, moment, t } from "../language.js";
import { repertoire, tag } from "../parts/repertoires.js";
import { Refusal, read } from "../server.js";
import { session } from "../session.js";
import { precisionPanel } from "./precision.js";

const SETTLE_MILLISECONDS = 120; // nothing is fetched for a span that she only passes through

/** Further panels. Each is made with the screen, and hears of every span that is shown.
 * @type {(() => {element: HTMLElement, show(text: CodedText, span: Span): void})[]}
 */
const PANELS = [precisionPanel];

export function beside() {
  const panels = PANELS.map((make) => make());
  const [similar, past] = [h("ul", "precedents"), h("ul", "history")];
  /** @param {string} title @param {HTMLElement} list */
  const panel = (title, list) =>
    h("section", { class: "card", tabindex: 0, "aria-label": title }, h("h2", {}, title), list);
  const element = h(
    "div",
    "beside",
    panel(t("This span's history"), past),
    !session.status.blind && panel(t("Similar checked spans"), similar),
    panels.map((each) => each.element),
  );
  let timer = 0;
  let shown = "";

  /** @param {{record: number, start: number, end: number}} place */
  async function load(place) {
    const wanted = shown;
    /** @type {HistoryEvent[]} */
    const events = await read("/history", place);
    if (wanted !== shown) return;
    fill(past, events.length ? events.map(event) : h("li", "hint", t("No decision yet.")));
    if (session.status.blind) return;
    /** @type {Excerpt[]} */
    const found = await read("/precedents", place);
    if (wanted !== shown) return;
    const none = t("They will appear here as you check.");
    fill(similar, found.length ? found.map(precedent) : h("li", "hint", none));
  }

  return {
    element,
    /** @param {CodedText} text @param {Span} span */
    show(text, span) {
      for (const each of panels) each.show(text, span);
      const key = `${text.record} ${span.start} ${text.seen} ${Boolean(session.status.learnt?.checks)}`;
      if (key === shown) return;
      shown = key;
      clearTimeout(timer);
      fill(similar);
      fill(past);
      const place = { record: text.record, start: span.start, end: span.end };
      const quietly = () =>
        load(place).catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
      timer = setTimeout(() => element.isConnected && quietly(), SETTLE_MILLISECONDS);
    },
  };
}

/** @param {Excerpt} found */
function precedent(found) {
  return h(
    "li",
    { title: `${found.question}\n${found.text}`.trim() },
    h("span", "prose", shortened(found.text, 200)),
    tag(found.label),
  );
}

/** @param {HistoryEvent} event */
function event({ kind, coder, time, undone, labels }) {
  const names = labels.map((label) => repertoire(label).name).join(", ");
  const what = kind === "label" ? names : [actionName(kind), names].filter(Boolean).join(": ");
  const when = [coder, moment(time), undone && t("undone")].filter(Boolean).join(" · ");
  return h("li", {}, h("span", classes(undone && "undone"), what), h("span", "hint", when));
}

/** Beside a span: how wide the families' intervals are so far, and what would narrow them. */

import { select } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { ngettext, t } from "../language.js";
import { sign } from "../parts/repertoires.js";
import { sampleNews, whatIsMissing } from "../parts/sample.js";
import { Refusal } from "../server.js";
import { perStudy, session } from "../session.js";

const FIRST_MILLISECONDS = 200; // the screen is drawn first
const PAUSE_MILLISECONDS = 3000; // between two measurements, however fast she codes
const RESTING = 10; // times as long as a measurement took, which matters in a large study
const MARGINS = [10, 7, 5, 3, 2]; // in percentage points, on each side of a share
const remembered = perStudy(() => ({ margin: 5 }), "precision");

export function precisionPanel() {
  const [wanted, title] = [remembered(), t("Precision")];
  const [figures, needed] = [h("div"), h("span", "hint")];
  const margins = select(
    MARGINS.map((margin) => [`${margin}`, `± ${margin}`]),
    `${wanted.margin}`,
    (chosen) => {
      wanted.margin = Number(chosen);
      return measure();
    },
  );
  const goal = h("div", { class: "goal", hidden: true }, h("label", {}, t("For"), margins), needed);
  const element = h(
    "section",
    { class: "card precision", tabindex: 0, "aria-label": title, hidden: !!session.status.blind },
    h("h2", {}, title),
    figures,
    goal,
  );
  let [timer, measured] = [0, ""];
  const queue = () => [session.order, session.scope];
  const state = () => JSON.stringify([session.status.totals, session.status.audit, queue()]);

  async function measure() {
    measured = state();
    const news = await sampleNews((2 * wanted.margin) / 100).catch((error) =>
      error instanceof Refusal ? null : Promise.reject(error),
    );
    if (!news) return;
    const hasWidths = news.unread > 0 && Object.keys(news.widths).length > 0;
    refill(figures, [news, queue()], () => [hasWidths && widths(news), whatIsMissing(news)]);
    goal.hidden = !hasWidths;
    fill(needed, further(news));
  }

  /** Goes on by itself, since the last decisions reach the disk after their span was shown. */
  async function watch() {
    const started = performance.now();
    if (element.isConnected && measured !== state()) await measure();
    const rest = Math.min(RESTING * (performance.now() - started), 5 * PAUSE_MILLISECONDS);
    timer = element.isConnected ? setTimeout(watch, Math.max(PAUSE_MILLISECONDS, rest)) : 0;
  }

  return {
    element,
    show() {
      if (!timer && !element.hidden) timer = setTimeout(watch, FIRST_MILLISECONDS);
    },
  };
}

/** @param {SampleNews} news */
function widths({ widths, sampled }) {
  const margins = session.summary.families
    .filter(({ family }) => family in widths)
    .map(({ family, name }) =>
      h("span", { title: name }, sign(family), h("span", "unseen", name), margin(widths[family])),
    );
  return [
    h("p", "margins", margins),
    h(
      "p",
      "hint",
      ngettext(
        "points, from {count:,} random text",
        "points, from {count:,} random texts",
        sampled,
      ),
    ),
  ];
}

/** @param {number} width of an interval, from 0 to 1 */
function margin(width) {
  return ` ± ${Math.ceil(50 * width)}`;
}

/** @param {SampleNews} news */
function further({ more }) {
  if (more === null) return t("too few texts in the study");
  if (more === 0) return t("you have enough");
  const rounded = more < 20 ? more : Number(more.toPrecision(2));
  return ngettext("about {count:,} more text", "about {count:,} more texts", rounded);
}

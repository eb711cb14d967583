/** A second coding, blind: drawing its sample, and who still has to code what. */

import { button, field, input, slowButton, tick } from "../controls.js";
import { bar, h } from "../dom.js";
import { becomeCoder } from "../frame.js";
import { ngettext, number, t } from "../language.js";
import { outcome } from "../messages.js";
import { write } from "../server.js";
import { goToSpan, session } from "../session.js";

const MOST_NAMED = 12; // texts

/** @param {Sample[]} samples @param {number[]} owed their texts that nobody has coded openly */
export function drawSamples(samples, owed) {
  return [h("ul", "samples", samples.map(sample)), owed.length > 0 && owedTexts(owed)];
}

/** @param {Sample} sample */
function sample({ coder, texts: all, done, open }) {
  const start =
    open && button(t("Code as {coder}", { coder }), () => becomeCoder(coder), { class: "small" });
  return h(
    "li",
    "row",
    h("b", {}, coder),
    bar(all ? done / all : 0),
    `${number(done)}/${number(all)}`,
    start,
  );
}

/** @param {number[]} owed */
function owedTexts(owed) {
  const what = ngettext(
    "To measure agreement, code {count:,} text of the sample yourself. In random order it comes first.",
    "To measure agreement, code {count:,} texts of the sample yourself. In random order they come first.",
    owed.length,
  );
  const links = owed.slice(0, MOST_NAMED).map((record) =>
    button(record, () => goToSpan(record, 0), {
      class: "small",
      "aria-label": t("Text {number}", { number: record }),
    }),
  );
  return h(
    "div",
    "notice owed",
    what,
    h("div", "row chips", links, owed.length > MOST_NAMED && "…"),
  );
}

/** @param {HTMLElement} samples @param {() => Promise<void>} refresh */
export function blindCard(samples, refresh) {
  const place = outcome();
  const coder = input({ maxlength: 60 });
  const size = input({ type: "number", min: 1, value: Math.min(50, session.status.totals.texts) });
  let keepCuts = false;
  const draw = slowButton(t("Draw the sample"), () =>
    place.of(async () => {
      const { drawn } = await write("/blind", {
        coder: coder.value,
        size: Number(size.value),
        keep_cuts: keepCuts,
      });
      if (!session.status.blind) await refresh();
      return h(
        "p",
        "success",
        ngettext(
          "Drew {count:,} text. Whoever opens the study, or a copy, under this name will see it.",
          "Drew {count:,} texts. Whoever opens the study, or a copy, under this name will see them.",
          drawn,
        ),
      );
    }),
  );
  return h(
    "section",
    "card stack",
    h("h2", {}, t("A second coding, blind")),
    h("div", "row fields", field(t("For whom"), coder), field(t("Texts"), size)),
    tick(t("Keep the present cuts"), keepCuts, (ticked) => {
      keepCuts = ticked;
    }),
    draw,
    place.element,
    samples,
  );
}

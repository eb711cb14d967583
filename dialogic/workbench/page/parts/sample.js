/** The random sample that a report's figures rest on: how far it has come, and drawing more. */

import { ask, button, field, input, slowButton } from "../controls.js";
import { bar, fill, h, shortened } from "../dom.js";
import { fieldName, ngettext, t } from "../language.js";
import { outcome } from "../messages.js";
import { read, write } from "../server.js";
import { go, goToSpan, session } from "../session.js";

const FEWEST = 10; // as in learning/audit.py. Any draw also fills the strata that are too thin
const USUAL_DRAW = 100;
const SHOWN_GROUPS = 6;

/** @param {number} width wanted of an interval, from 0 to 1 @returns {Promise<SampleNews>} */
export function sampleNews(width = 0.1) {
  return read("/sample", { width });
}

function checkDrawn() {
  Object.assign(session, { scope: "audit", place: null });
  go("code");
}

/** Leads to what keeps the sample from counting, or from growing. @param {SampleNews} news */
export function whatIsMissing({ unread, gap, unfinished, lacking, sampled }) {
  /** @param {string} said @param {string} label @param {() => unknown} action */
  const line = (said, label, action) =>
    h("p", "missing", said, " ", button(label, action, { class: "link" }));
  if (!unread) return h("p", "hint", t("Every text is checked, so no sample is needed."));
  if (gap) {
    const [record, held] = gap;
    const said = ngettext(
      "{count:,} text does not count yet.",
      "{count:,} texts do not count yet.",
      held,
    );
    return line(said, t("Finish text {number}", { number: record }), () => goToSpan(record, 0));
  }
  if (unfinished) {
    const said = ngettext(
      "{count:,} drawn text is still to read.",
      "{count:,} drawn texts are still to read.",
      unfinished,
    );
    return line(said, t("Check the sample"), checkDrawn);
  }
  if (!lacking) return null;
  const said = ngettext(
    "The first figures take {count:,} more random text.",
    "The first figures take {count:,} more random texts.",
    lacking,
  );
  const atRandom = session.scope === "all" && (session.order || session.summary.order) === "random";
  const { texts, done } = session.status.totals;
  if (sampled < FEWEST && atRandom && done < texts) return h("p", "hint", said);
  if (!sampled)
    return line(t("No text is in the sample yet."), t("Draw some"), () => go("results"));
  return line(said, t("Draw them"), () =>
    write("/audit", { size: Math.min(Math.max(sampled, FEWEST), texts) }).then(checkDrawn),
  );
}

/** The card of the results page. */
export function sampleCard() {
  const [done, drawn] = session.status.audit;
  const { texts } = session.status.totals;
  const [state, groups] = [h("div", "stack"), h("div", "card row short-groups")];
  let hasFigures = false;
  const [place, led] = [outcome(), outcome()];
  const size = input({ type: "number", min: 1, value: Math.min(drawn + USUAL_DRAW, texts) });
  const draw = slowButton(drawn ? t("Enlarge") : t("Draw"), () =>
    place.of(async () => {
      if (!size.reportValidity()) return;
      const cost = t(
        "The report will be provisional until the new texts are read. If you go on coding in random order instead, it keeps its figures.",
      );
      if (hasFigures && !(await ask(t("Draw more texts?"), h("p", {}, cost), t("Draw")))) return;
      await write("/audit", { size: Number(size.value) });
      checkDrawn();
    }),
  );
  const drawing = h("div", "row fields", field(t("Texts in all"), size), draw);
  const how = t(
    "The texts that you check in random order are the sample. If you read in another order, as with interviews, draw some.",
  );
  place.of(async () => {
    const news = await sampleNews();
    const count = ngettext(
      "{count:,} checked text is in the sample.",
      "{count:,} checked texts are in the sample.",
      news.sampled,
    );
    hasFigures = news.sampled >= FEWEST && !news.lacking && !news.unfinished;
    size.min = `${Math.max(drawn, news.sampled) + 1}`;
    drawing.hidden = !news.unread || Number(size.min) > texts;
    if (size.value === size.defaultValue)
      size.value = `${Math.min(Math.max(drawn, news.sampled) + USUAL_DRAW, texts)}`;
    fill(
      state,
      news.unread > 0 && [news.sampled > 0 && h("p", {}, count), h("p", "hint", how)],
      done < drawn && bar(done / drawn),
      (news.sampled > 0 || !news.lacking) && whatIsMissing(news),
    );
  });

  /** @param {NextCheck} short @param {ReportOptions} options */
  const lead = ({ by, group, more }, options) =>
    slowButton(shortened(`${fieldName(by ?? "")}: ${group}`, 60), () =>
      led.of(async () => {
        await write("/audit/group", { options, mark: { by, group }, more });
        checkDrawn();
      }),
    );
  return {
    element: h(
      "section",
      "card stack sample",
      h("h2", {}, t("Random sample")),
      state,
      drawing,
      place.element,
    ),
    shortGroups: [groups, led.element],
    /** Offers the groups that are too short for figures.
     * @param {StudyReport} report @param {ReportOptions} options
     */
    show({ basis, to_check }, options) {
      const short = basis === "none" ? [] : to_check.filter((each) => each.by && each.group);
      const why = h("span", {}, t("Draw more texts for the groups that have no figures:"));
      fill(
        groups,
        short.length > 0 && [why, short.slice(0, SHOWN_GROUPS).map((each) => lead(each, options))],
      );
    },
  };
}

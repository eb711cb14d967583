/** The report, with its options, the audit sample and the downloads. */

import { button, field, input, openDialog, slowButton } from "../controls.js";
import { bar, fill, h } from "../dom.js";
import { ngettext, spans, t } from "../language.js";
import { outcome } from "../messages.js";
import { showDownloads } from "../parts/downloads.js";
import { excerptList, pager } from "../parts/excerpts.js";
import { freshness } from "../parts/freshness.js";
import { drawReport } from "../parts/report.js";
import { noChoices, reportOptions } from "../parts/report-options.js";
import { read, write } from "../server.js";
import { go, perStudy, session } from "../session.js";

const remembered = perStudy(noChoices, "results");

/** @returns {Promise<View>} */
export async function resultsScreen() {
  const chosen = remembered();
  const [controls, body] = [h("div"), h("div", "stack report")];
  const built = outcome();
  const fresh = freshness(build, session.status.outdated !== 0);
  let builds = 0;

  /** If it fails, the last report stays. */
  async function build() {
    const [ticket, options] = [++builds, structuredClone(chosen.options)];
    body.classList.add("stale");
    await built.of(async () => {
      const report = await read("/report", options);
      if (ticket === builds)
        fill(
          body,
          drawReport(report, (mark, title) => showExcerpts(options, mark, title)),
        );
    });
    if (ticket !== builds) return;
    body.classList.remove("stale");
    body.querySelector(".waiting")?.remove();
  }

  fill(body, h("p", "card hint waiting", t("Preparing the report…")));
  built.of(async () => {
    fill(controls, reportOptions((await read("/columns")).columns, chosen, build));
    build();
  });
  const side = h(
    "aside",
    { class: "side stack", "aria-label": t("Options") },
    h(
      "div",
      "card stack",
      h("h1", {}, t("Results")),
      controls,
      button(t("Download…"), () => showDownloads(chosen.options), { class: "primary" }),
    ),
    auditCard(),
  );
  const { waiting } = session.status.totals;
  const unread =
    waiting > 0 &&
    h(
      "p",
      "notice",
      ngettext(
        "{count:,} text is not counted, since the model has not read it yet.",
        "{count:,} texts are not counted, since the model has not read them yet.",
        waiting,
      ),
    );
  return {
    ...fresh,
    element: h(
      "div",
      "page split",
      side,
      h("div", "stack", unread, fresh.element, built.element, body),
    ),
  };
}

/** @param {ReportOptions} options @param {Mark} mark @param {string} title */
async function showExcerpts(options, mark, title) {
  const content = h("div");
  /** @param {number} offset */
  async function turn(offset) {
    const { rows, total } = await read("/excerpts", { options, mark, offset });
    fill(content, h("p", "hint", spans(total)), excerptList(rows), pager(offset, total, turn));
    content.parentElement?.scrollTo(0, 0);
  }
  await turn(0);
  openDialog(title, content, "wide");
}

function auditCard() {
  const [done, drawn] = session.status.audit;
  const place = outcome();
  const size = input({
    type: "number",
    min: drawn + 1,
    value: Math.min(drawn + 100, session.status.totals.texts),
  });
  function check() {
    Object.assign(session, { scope: "audit", place: null });
    go("code");
  }
  const draw = slowButton(drawn ? t("Enlarge") : t("Draw"), () =>
    place.of(async () => {
      if (!size.reportValidity()) return;
      await write("/audit", { size: Number(size.value) });
      check();
    }),
  );
  const why = t(
    "Check some texts drawn at random, and the report will correct for the model's error on all the others.",
  );
  return h(
    "section",
    "card stack",
    h("h2", {}, t("Audit sample")),
    drawn
      ? h(
          "div",
          "row",
          bar(done / drawn),
          ngettext("{done:,} of {count:,} text", "{done:,} of {count:,} texts", drawn, { done }),
        )
      : h("p", "hint", why),
    done < drawn && button(t("Check the sample"), check),
    drawn < session.status.totals.texts &&
      h("div", "row fields", field(t("Texts in all"), size), draw),
    place.element,
  );
}

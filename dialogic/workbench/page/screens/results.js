/** The report, with its options, the random sample and the downloads. */

import { button, openDialog } from "../controls.js";
import { fill, h } from "../dom.js";
import { ngettext, spans, t } from "../language.js";
import { outcome } from "../messages.js";
import { showDownloads } from "../parts/downloads.js";
import { excerptList, pager } from "../parts/excerpts.js";
import { freshness } from "../parts/freshness.js";
import { drawReport } from "../parts/report.js";
import { noChoices, reportOptions } from "../parts/report-options.js";
import { sampleCard } from "../parts/sample.js";
import { read } from "../server.js";
import { perStudy, session } from "../session.js";

const remembered = perStudy(noChoices, "results");

/** @returns {Promise<View>} */
export async function resultsScreen() {
  const chosen = remembered();
  const [controls, body] = [h("div"), h("div", "stack report")];
  const built = outcome();
  const fresh = freshness(build, session.status.outdated !== 0);
  const sample = sampleCard();
  let [builds, building] = [0, true];

  /** If it fails, the last report stays. */
  async function build() {
    const [ticket, options] = [++builds, structuredClone(chosen.options)];
    body.classList.add("stale");
    await built.of(async () => {
      const report = await read("/report", options);
      if (ticket === builds) sample.show(report, options);
      if (ticket === builds)
        fill(
          body,
          drawReport(report, (mark, title) => showExcerpts(options, mark, title)),
        );
    });
    if (ticket !== builds) return;
    building = false;
    body.classList.remove("stale");
    body.querySelector(".waiting")?.remove();
  }

  fill(body, h("p", "card hint waiting", t("Preparing the report…")));
  built.of(async () => {
    await read("/status", { suggestions: "hold" });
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
    sample.element,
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
    // New suggestions would make the first report read the study again, and slow it.
    suggestions: () => (building ? "hold" : fresh.suggestions()),
    element: h(
      "div",
      "page split",
      side,
      h("div", "stack", unread, fresh.element, built.element, sample.shortGroups, body),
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

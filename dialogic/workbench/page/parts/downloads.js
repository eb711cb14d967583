import { openDialog, slowButton, tick } from "../controls.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { outcome } from "../messages.js";
import { download } from "../server.js";
import { session } from "../session.js";

/**
 * @param {ReturnType<typeof outcome>} place for what goes wrong
 * @param {Child} label @param {string} what @param {string} suffix @param {ReportOptions} [options]
 */
export function downloadButton(place, label, what, suffix, options) {
  /** @type {Record<string, string>} */
  const parts = {
    report: t("report"),
    figures: t("figures"),
    agreement: t("agreement"),
    study: session.coder,
  };
  const name = [session.summary.name, parts[what]].filter(Boolean).join(" - ");
  return slowButton(label, () => place.of(() => download({ what, suffix, options }, name)));
}

/** @param {ReportOptions} options */
export function showDownloads(options) {
  const place = outcome();
  /** @param {string[]} entry */
  const item = ([label, what, suffix, shown = suffix]) =>
    downloadButton(place, [label, h("span", "hint", shown)], what, suffix, options);
  const report = [
    [t("Report for Word"), "report", ".docx"],
    [t("Figures, SVG and PNG"), "figures", ".zip"],
    [t("Tables, and data by respondent"), "report", ".xlsx"],
    [t("Web page"), "report", ".html"],
    [t("All the numbers"), "report", ".json"],
  ];
  const coding = [
    [t("Excel, to review"), "records", ".xlsx"],
    ["MAXQDA, NVivo, ATLAS.ti", "records", ".qdpx"],
    [t("CSV for Italian Excel"), "italian_csv", ".csv"],
    [t("CSV with commas"), "records", ".csv"],
    [t("Tab-separated text"), "records", ".tsv"],
    ["JSON Lines", "records", ".jsonl"],
    ["Label Studio", "records", ".json", ".zip"],
    [t("A copy of the study"), "study", ".dialogic"],
  ];
  const withoutTexts = tick(t("Without excerpts"), !options.texts, (ticked) => {
    options.texts = !ticked;
  });
  const halves = h(
    "div",
    "halves downloads",
    h("div", "stack", h("h3", {}, t("The report")), report.map(item), withoutTexts),
    h("div", "stack", h("h3", {}, t("The coding, with every text")), coding.map(item)),
  );
  openDialog(t("Download"), [place.element, halves], "wide");
}

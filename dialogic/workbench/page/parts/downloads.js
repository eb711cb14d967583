import { field, input, openDialog, slowButton, tick } from "../controls.js";
import { h, shortened } from "../dom.js";
import { fieldName, t } from "../language.js";
import { outcome } from "../messages.js";
import { download, read } from "../server.js";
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

/** What a download is good for, by its kind and suffix, in the order of the buttons. */
function labels() {
  return new Map([
    ["report.docx", t("Report for Word")],
    ["figures.zip", t("Figures, SVG and PNG")],
    ["report.xlsx", t("Tables, and data by respondent")],
    ["report.html", t("Web page")],
    ["report.json", t("All the numbers")],
    ["records.xlsx", t("Excel, to review")],
    ["records.qdpx", "MAXQDA, NVivo, ATLAS.ti"],
    ["italian_csv.csv", t("CSV for Italian Excel")],
    ["records.csv", t("CSV with commas")],
    ["records.tsv", t("Tab-separated text")],
    ["records.jsonl", "JSON Lines"],
    ["records.json", "Label Studio"],
    ["study.dialogic", t("A copy of the study")],
  ]);
}

/**
 * Every download of these kinds that the server offers. One with no label goes by its suffix, last.
 * @param {string[]} kinds
 */
function offered(kinds) {
  const known = labels();
  const order = [...known.keys()];
  const downloads = kinds.flatMap((what) =>
    session.start.downloads[what].map((suffix) => {
      const key = what + suffix;
      return {
        what,
        suffix,
        label: known.get(key) ?? suffix,
        rank: known.has(key) ? order.indexOf(key) : order.length,
        // Label Studio's tasks come in an archive, with its configuration.
        shown: key === "records.json" ? ".zip" : suffix,
      };
    }),
  );
  return downloads.sort((a, b) => a.rank - b.rank);
}

/** @param {ReportOptions} options */
export function showDownloads(options) {
  const place = outcome();
  /** @param {...string} kinds */
  const buttons = (...kinds) =>
    offered(kinds).map(({ what, suffix, label, shown }) =>
      downloadButton(place, [label, h("span", "hint", shown)], what, suffix, options),
    );
  const withoutTexts = tick(t("Without excerpts"), !options.texts, (ticked) => {
    options.texts = !ticked;
  });
  const title = input({ value: options.title ?? "", placeholder: session.summary.name });
  title.oninput = () => {
    options.title = title.value.trim() || null;
  };
  const ownIds = tick(t("Name respondents by the study's own ids"), options.own_ids, (ticked) => {
    options.own_ids = ticked;
  });
  const columns = h("details", {}, h("summary", {}, t("Other columns to include")));
  place.of(async () => {
    /** @type {Column[]} */
    const found = (await read("/columns")).columns;
    const ticks = found
      .filter(({ name }) => name !== "themes")
      .map(({ name }) =>
        tick(shortened(fieldName(name), 50), options.columns.includes(name), (ticked) => {
          options.columns = options.columns
            .filter((each) => each !== name)
            .concat(ticked ? [name] : []);
        }),
      );
    columns.append(...ticks);
  });
  const halves = h(
    "div",
    "halves downloads",
    h(
      "div",
      "stack",
      h("h3", {}, t("The report")),
      field(t("Title"), title),
      buttons("report", "figures"),
      withoutTexts,
      ownIds,
      columns,
    ),
    h(
      "div",
      "stack",
      h("h3", {}, t("The coding, with every text")),
      buttons("records", "italian_csv", "study"),
    ),
  );
  openDialog(t("Download"), [place.element, halves], "wide");
}

/** Working with others: a blind sample, merging a copy, agreement and consensus. */

import { button, card, field, input, slowButton, tick } from "../controls.js";
import { bar, classes, fill, h, shortened } from "../dom.js";
import { becomeCoder } from "../frame.js";
import { ngettext, number, t } from "../language.js";
import { notes, outcome } from "../messages.js";
import { consensus } from "../parts/consensus.js";
import { downloadButton } from "../parts/downloads.js";
import { dropBox } from "../parts/dropping.js";
import { findings, table } from "../parts/report.js";
import { read, upload, write } from "../server.js";
import { session } from "../session.js";

const MOST_LISTED = 300;

/** @returns {Promise<View>} */
export async function teamScreen() {
  const [samples, listed, title] = [h("ul", "samples"), h("ul", "conflicts"), h("h1")];
  const agreed = outcome();
  const agreement = card(t("Agreement between coders"), agreed.element);
  const comparison = consensus(() => load());
  const body = h("div");

  /** @param {number} [wanted] the text to compare, or else the first that is open */
  async function load(wanted) {
    /** @type {{samples: Sample[], conflicts: Conflict[], shared: number}} */
    const team = await read("/team");
    const open = team.conflicts.filter((each) => !each.settled);
    const conflicts = [...open, ...team.conflicts.filter((each) => each.settled)];
    const record = (conflicts.find((each) => each.record === wanted) ?? conflicts[0])?.record;
    fill(samples, team.samples.map(sample));
    title.textContent = conflicts.length
      ? t("Disagreements to settle: {open:,} of {total:,}", {
          open: open.length,
          total: conflicts.length,
        })
      : t("No disagreements");
    fill(
      listed,
      conflicts.slice(0, MOST_LISTED).map((each) =>
        h(
          "li",
          {},
          button(
            [each.settled && "✓ ", h("b", {}, each.record), " ", shortened(each.opening, 28)],
            () => load(each.record),
            { class: classes("small", each.record === record && "chosen") },
          ),
        ),
      ),
    );
    const how = t(
      "Once two people have coded the same texts, you see them here side by side. Start with a blind sample, or merge a colleague's copy.",
    );
    if (record) await comparison.open(record);
    fill(body, record ? [listed, comparison.element] : h("p", "hint", how));
    agreement.hidden = !team.shared;
  }

  async function measure() {
    if (agreement.hidden) return;
    await agreed.of(async () => {
      /** @type {{findings: string[], tables: Table[]}} */
      const found = await read("/agreement", {});
      const place = outcome();
      const save =
        found.tables.length > 0 &&
        downloadButton(place, t("Download for Excel"), "agreement", ".xlsx");
      const none =
        !found.findings.length && h("p", "hint", t("No text has been coded by two people yet."));
      return [
        none,
        findings(found.findings),
        found.tables.map((each) => table(each)),
        save,
        place.element,
      ];
    });
  }

  async function refresh() {
    await load();
    measure();
  }

  await refresh();
  const side = h(
    "aside",
    { class: "side stack", "aria-label": t("Team") },
    blindCard(samples, refresh),
    mergeCard(refresh),
  );
  return {
    element: h(
      "div",
      "page split",
      side,
      h("div", "stack", h("section", "card stack", title, body), agreement),
    ),
    key: comparison.key,
    reversed: ({ record }) => load(record ?? undefined),
  };
}

/** @param {Sample} sample */
function sample({ coder, texts: all, done, open }) {
  const start =
    open &&
    button(t("Code as {coder}", { coder }), () => becomeCoder(coder), {
      class: "small",
    });
  return h(
    "li",
    "row",
    h("b", {}, coder),
    bar(all ? done / all : 0),
    `${number(done)}/${number(all)}`,
    start,
  );
}

/** @param {HTMLElement} samples @param {() => Promise<void>} refresh */
function blindCard(samples, refresh) {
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

/** @param {() => Promise<void>} refresh */
function mergeCard(refresh) {
  const place = outcome();
  const sender = input({ maxlength: 60 });
  /** @param {File[]} files */
  async function merge(files) {
    const said = [];
    for (const file of files) {
      const merged = await write("/merge", { upload: await upload(file), sender: sender.value });
      const summary = [
        ngettext("{count:,} text matched.", "{count:,} texts matched.", merged.matched),
        ngettext("{count:,} new text.", "{count:,} new texts.", merged.added),
        ngettext("{count:,} decision taken in.", "{count:,} decisions taken in.", merged.taken),
        ngettext("{count:,} text in conflict.", "{count:,} texts in conflict.", merged.conflicts),
        t("Backup: {path}", { path: merged.backup }),
      ].join(" ");
      said.push(h("p", "success", summary), notes(merged.notices));
    }
    session.summary = await read("");
    await refresh();
    return said;
  }
  return h(
    "section",
    "card stack",
    h("h2", {}, t("Exchange work")),
    downloadButton(place, t("Download a copy to send"), "study", ".dialogic"),
    field(t("Whose file it is, if it does not say"), sender),
    dropBox(
      t("Merge a copy"),
      t("A study, or a corrected file ({mergeable})", session.start.formats),
      (files) => place.of(() => merge(files)).then(() => place.element.scrollIntoView(false)),
      false,
    ),
    place.element,
  );
}

/** Working with others: a blind sample, merging a copy, agreement and consensus. */

import { button, card } from "../controls.js";
import { classes, fill, h, shortened } from "../dom.js";
import { t } from "../language.js";
import { outcome } from "../messages.js";
import { consensus } from "../parts/consensus.js";
import { downloadButton } from "../parts/downloads.js";
import { findings, table } from "../parts/report.js";
import { read } from "../server.js";
import { perStudy } from "../session.js";
import { blindCard, drawSamples } from "../team/blind.js";
import { mergeCard } from "../team/merging.js";

const MOST_LISTED = 300;
const remembered = perStudy(() => ({ record: 0 }), "team");

/** @returns {Promise<View>} */
export async function teamScreen() {
  const [samples, listed, title] = [h("div", "stack"), h("ul", "conflicts"), h("h1")];
  const agreed = outcome();
  const agreement = card(t("Agreement between coders"), agreed.element);
  const comparison = consensus(() => load());
  const body = h("div");

  /** @param {number} [wanted] the text to compare, or else the first that is open */
  async function load(wanted) {
    /** @type {{samples: Sample[], conflicts: Conflict[], shared: number, owed: number[]}} */
    const team = await read("/team");
    const open = team.conflicts.filter((each) => !each.settled);
    const conflicts = [...open, ...team.conflicts.filter((each) => each.settled)];
    const record = (conflicts.find((each) => each.record === wanted) ?? conflicts[0])?.record;
    remembered().record = record ?? 0;
    fill(samples, drawSamples(team.samples, team.owed));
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
    await load(remembered().record);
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

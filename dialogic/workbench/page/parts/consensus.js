/** The codings of one text side by side, and choosing between them. */

import { drawSpans } from "../coding/text.js";
import { button, keys } from "../controls.js";
import { classes, fill, h } from "../dom.js";
import { t } from "../language.js";
import { read, write } from "../server.js";
import { goToSpan } from "../session.js";
import { inTurn } from "../turns.js";
import { remarks } from "./excerpts.js";
import { chooseRepertoire } from "./repertoires.js";

/** @param {() => Promise<void>} settled called once a text has no difference left open */
export function consensus(settled) {
  const element = h("div", "consensus");
  /** @type {Comparison | null} */
  let shown = null;
  const due = () => shown?.rows.find((row) => row.differs && !row.settled);

  /** @param {number} record */
  async function open(record) {
    draw(await read("/compare", { record }));
  }

  /** @param {number} start @param {{side?: string, label?: string}} choice */
  async function settle(start, choice) {
    if (!shown) return;
    const { record, seen } = shown;
    const wasOpen = Boolean(due());
    draw(
      await write("/settle", { record, seen, start, ...choice }).catch(async (error) => {
        if (error.code === "changed_elsewhere") await open(record);
        throw error;
      }),
    );
    if (wasOpen && !due()) await settled();
    element.querySelector(".due")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Comparison} comparison */
  function draw(comparison) {
    shown = comparison;
    const { record, question, coders, rows } = comparison;
    const head = [...coders, t("Consensus")].map((name) => h("th", { scope: "col" }, name));
    fill(
      element,
      h(
        "div",
        "row",
        h("h3", "grow", t("Text {number}", { number: record }), question && ` · ${question}`),
        button(t("Open for coding"), () => goToSpan(record, 0), {
          class: "quiet small",
        }),
      ),
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, head)),
        h(
          "tbody",
          {},
          rows.map((row) => drawRow(row, coders)),
        ),
      ),
    );
  }

  /** @param {Comparison["rows"][number]} row @param {string[]} coders */
  function drawRow(row, coders) {
    const current = row === due();
    /** @param {Span[]} spans */
    const prose = (spans) => [h("div", "prose", drawSpans(spans, -1)), spans.map(remarks)];
    const sides = coders.map((side, at) => {
      const take = () => inTurn(() => settle(row.start, { side }));
      const label = [t("Keep {coder}'s", { coder: side }), current && keys(`${at + 1}`)];
      return h(
        "td",
        {},
        row.differs &&
          row.sides[at].some((span) => span.checked) &&
          button(label, take, { class: "small" }),
        prose(row.sides[at]),
      );
    });
    const other = () =>
      inTurn(async () => {
        const label = await chooseRepertoire(t("Which repertoire?"));
        if (label) await settle(row.start, { label });
      });
    const result = row.settled
      ? prose(row.sides[coders.length])
      : h("p", "hint", row.differs ? t("To decide") : t("No disagreement"));
    const third =
      row.differs &&
      button([t("Another repertoire…"), current && keys(`${coders.length + 1}`)], other, {
        class: "small",
      });
    return h("tr", classes(current && "due"), sides, h("td", {}, third, result));
  }

  return {
    element,
    open,
    /** @param {KeyboardEvent} event */
    key(event) {
      if (event.repeat || !/^[1-9]$/.test(event.key)) return;
      event.preventDefault();
      const cell = element.querySelector(`.due td:nth-child(${event.key})`);
      cell?.querySelector("button")?.click();
    },
  };
}

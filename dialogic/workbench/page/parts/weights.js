/** The table in which a lab puts its own dialogical weights. */

import { ask, button, input } from "../controls.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { read, write } from "../server.js";
import { session } from "../session.js";
import { sign } from "./repertoires.js";

/** @typedef {Record<string, number>} Weights */

const NUMBER = String.raw`\s*[\-−+]?\d+([.,]\d+)?\s*`;

/** Resolves to whether the weights were saved. */
export async function editWeights() {
  /** @type {{own: Weights | null, default: Weights}} */
  const { own, default: usual } = await read("/weights");
  const cells = session.summary.repertoires.map((each) => ({
    ...each,
    box: input({ inputmode: "decimal", pattern: NUMBER, title: t("A number, such as 0.25") }),
  }));
  /** @param {Weights} weights */
  function show(weights) {
    const digits = { useGrouping: false, maximumFractionDigits: 15 };
    for (const { label, box } of cells)
      box.value = weights[label]?.toLocaleString(document.documentElement.lang, digits) ?? "";
  }

  show(own ?? usual);
  const content = [
    h(
      "p",
      "hint",
      t(
        "The default weights were read from Figure 2.1 of Bortone (2022), and are approximate. Type your own, on any scale, and the study will keep them. A repertoire left blank is left out of the mean weight.",
      ),
    ),
    h(
      "div",
      "weights",
      cells.map(({ name, family, box }) => h("label", {}, sign(family), name, box)),
    ),
    h(
      "p",
      {},
      button(t("Bring back the default weights"), () => show(usual)),
    ),
  ];
  if (!(await ask(t("Dialogical weights"), content, t("Save")))) return false;
  const typed = cells.filter(({ box }) => box.value.trim());
  const weights = Object.fromEntries(
    typed.map(({ label, box }) => [label, Number(box.value.replace(",", ".").replace("−", "-"))]),
  );
  const isUsual = cells.every(({ label }) => weights[label] === usual[label]);
  await write("/weights", { weights: isUsual ? null : weights });
  return true;
}

/** What a merge or an import brings into the study, and what it leaves out. */

import { h } from "../dom.js";
import { t } from "../language.js";

/** @param {Account} account @param {string} heading of what comes in */
export function drawAccount({ taken, left_out, notices }, heading) {
  /** @param {string} kind @param {string} title @param {string[]} lines */
  const list = (kind, title, lines) =>
    lines.length > 0 &&
    h(
      "div",
      `account ${kind}`,
      h("b", {}, title),
      h(
        "ul",
        {},
        lines.map((line) => h("li", {}, line)),
      ),
    );
  return [
    list("success", heading, taken) || h("p", "success", t("There is nothing new for the study.")),
    list("notice", t("Left out"), left_out),
    list("notice", t("To bear in mind"), notices),
  ];
}

import { keys, openDialog } from "../controls.js";
import { h } from "../dom.js";
import { pgettext, t } from "../language.js";

export function showKeys() {
  const enter = pgettext("key", "Enter");
  /** @type {[string, [string[], string][]][]} */
  const groups = [
    [
      pgettext("group of keys", "Choose"),
      [
        [[enter], t("accept and go on (Space too)")],
        [["1", "…", "5"], t("take that suggestion")],
        [["a", "…", "z"], t("find a repertoire, then Enter")],
        [["⇧", enter], t("accept the whole text")],
        [[pgettext("key", "Delete")], t("remove the check")],
        [["⇧", "C"], t("decide for the copies too")],
      ],
    ],
    [
      pgettext("group of keys", "Cut"),
      [
        [["⇧", "D"], t("divide at a word")],
        [["⇧", "U"], t("unite with the next")],
        [["⇧", "M"], t("move the cut")],
        [["←", "→"], t("while cutting: by a word")],
        [["↑", "↓"], t("while cutting: to the punctuation")],
      ],
    ],
    [
      pgettext("group of keys", "Annotate"),
      [
        [["⇧", "T"], t("themes")],
        [["⇧", "N"], t("note")],
        [["⇧", "P"], t("put aside, or take back")],
      ],
    ],
    [
      pgettext("group of keys", "Move"),
      [
        [["←", "→"], t("previous or next span")],
        [["⇧", "←", "→"], t("previous or next text")],
        [["Ctrl", "Z"], t("undo")],
        [["Ctrl", "Y"], t("redo")],
        [["Esc"], t("cancel")],
      ],
    ],
  ];
  const sections = groups.map(([title, rows]) =>
    h(
      "section",
      {},
      h("h3", {}, title),
      h(
        "dl",
        {},
        rows.map(([pressed, effect]) => [h("dt", {}, keys(...pressed)), h("dd", {}, effect)]),
      ),
    ),
  );
  const mouse = t(
    "⇧ is the Shift key. With the mouse: a click chooses a span, and a double click on a word divides it there.",
  );
  openDialog(t("The keys"), [h("div", "help", sections), h("p", "hint", mouse)], "wide");
}

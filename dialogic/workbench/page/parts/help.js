import { COMMANDS, keyCap } from "../coding/commands.js";
import { keys, openDialog, UNDO_KEYS } from "../controls.js";
import { h } from "../dom.js";
import { pgettext, t } from "../language.js";

/** @typedef {[keys: string[], effect: string]} Line */

/** Resolves once they are closed, so that a key which waits its turn does not act behind them. */
export function showKeys() {
  /** @param {string} group @returns {Line[]} */
  const commands = (group) =>
    COMMANDS.flatMap((each) =>
      each.group === group && each.help ? [[[keyCap(each.keys[0])], each.help()]] : [],
    );
  const [accept, ...choosing] = commands("choose");
  /** @type {[string, Line[]][]} */
  const groups = [
    [
      pgettext("group of keys", "Choose"),
      [
        accept,
        [["1", "…", "5"], t("take that suggestion")],
        [["a", "…", "Z"], t("find a repertoire, then Enter")],
        ...choosing,
      ],
    ],
    [
      pgettext("group of keys", "Move"),
      [
        [["←", "→"], t("previous or next span")],
        ...commands("move"),
        [[UNDO_KEYS.undo], t("undo")],
        [[UNDO_KEYS.redo], t("redo")],
        [["Esc"], t("cancel")],
      ],
    ],
    [
      pgettext("group of keys", "Cut"),
      [
        ...commands("cut"),
        [["←", "→"], t("while cutting: by a word")],
        [["↑", "↓"], t("while cutting: to the punctuation")],
      ],
    ],
    [pgettext("group of keys", "Annotate"), commands("annotate")],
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
  const rule = t(
    "Letters, small or capital, always search. ↵ is Enter, ⇧ is Shift, and ⌫ is the key that erases. With the mouse, a click chooses a span and, after Divide, the word to cut at.",
  );
  const content = [h("div", "help", sections), h("p", "hint", rule)];
  const dialog = openDialog(t("The keys"), content, "wide");
  return new Promise((resolve) => dialog.addEventListener("close", resolve));
}

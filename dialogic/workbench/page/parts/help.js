import { keys, openDialog } from "../controls.js";
import { h } from "../dom.js";
import { t } from "../language.js";

export function showKeys() {
  const enter = t("Invio", "Enter");
  /** @type {[string, [string[], string][]][]} */
  const groups = [
    [
      t("Scegliere", "Choose"),
      [
        [[enter], t("accetta e vai avanti (anche Spazio)", "accept and go on (Space too)")],
        [["1", "…", "5"], t("prendi quel suggerimento", "take that suggestion")],
        [["a", "…", "z"], t("cerca un repertorio, poi Invio", "find a repertoire, then Enter")],
        [["⇧", enter], t("accetta tutto il testo", "accept the whole text")],
        [[t("Canc", "Delete")], t("togli il controllo", "remove the check")],
        [["⇧", "C"], t("decidi anche per le copie", "decide for the copies too")],
      ],
    ],
    [
      t("Tagliare", "Cut"),
      [
        [["⇧", "D"], t("dividi a una parola", "divide at a word")],
        [["⇧", "U"], t("unisci al successivo", "unite with the next")],
        [["⇧", "M"], t("muovi il taglio", "move the cut")],
        [["←", "→"], t("nel taglio: di una parola", "while cutting: by a word")],
        [["↑", "↓"], t("nel taglio: fino alla punteggiatura", "while cutting: to the punctuation")],
      ],
    ],
    [
      t("Annotare", "Annotate"),
      [
        [["⇧", "T"], t("temi", "themes")],
        [["⇧", "N"], t("nota", "note")],
        [["⇧", "P"], t("metti da parte, o riprendi", "put aside, or take back")],
      ],
    ],
    [
      t("Muoversi", "Move"),
      [
        [["←", "→"], t("stralcio precedente o successivo", "previous or next span")],
        [["⇧", "←", "→"], t("testo precedente o successivo", "previous or next text")],
        [["Ctrl", "Z"], t("annulla", "undo")],
        [["Ctrl", "Y"], t("ripeti", "redo")],
        [["Esc"], t("lascia stare", "cancel")],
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
    "⇧ è il tasto Maiusc. Con il mouse: un clic sceglie uno stralcio, un doppio clic su una parola lo divide lì.",
    "⇧ is the Shift key. With the mouse: a click chooses a span, and a double click on a word divides it there.",
  );
  openDialog(t("I tasti", "The keys"), [h("div", "help", sections), h("p", "hint", mouse)], "wide");
}

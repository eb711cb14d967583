/** The suggestions for a span, and finding any other repertoire by typing. */

import { button, input, keys } from "../controls.js";
import { bar, classes, h, refill } from "../dom.js";
import { percent, t } from "../language.js";
import {
  findRepertoires,
  folded,
  guide,
  guideText,
  palette,
  repertoire,
  sign,
} from "../parts/repertoires.js";
import { inTurn } from "../turns.js";

const SHOWN = 5;
const NONE = -1;

/** @param {(label: string) => unknown} choose */
export function chooser(choose) {
  /** @type {Span | null} */
  let span = null;
  /** From the first letter until a choice or Esc, even if she erases every letter. */
  let searching = false;
  let highlighted = NONE;
  const prompt = t("Type to find a repertoire");
  const finder = input({
    id: "finder",
    "aria-label": prompt,
    placeholder: `${prompt}…`,
    autocapitalize: "off",
    autocorrect: "off",
    oninput: () => search(finder.value),
  });
  const options = h("ol", "options");
  const said = h("div", { class: "unseen", role: "alert" });
  /** @param {string} label */
  const clicked = (label) => inTurn(() => take(label));
  const element = h(
    "section",
    { class: "chooser card", "aria-label": t("Suggestions") },
    finder,
    options,
    h("div", "all", palette(clicked)),
    said,
  );

  function labels() {
    const suggested = span?.suggestions.map((each) => each.label) ?? [];
    if (!finder.value.trim()) return suggested;
    return findRepertoires(finder.value, suggested)
      .slice(0, SHOWN)
      .map((each) => each.label);
  }

  /** Enter takes a name that begins as she typed, or the only one that fits. It never guesses.
   * @param {string} typed
   */
  function search(typed) {
    [finder.value, searching] = [typed, true];
    say(t("Esc goes back to the suggestions"));
    const [query, found] = [folded(typed), labels()];
    const { name, other_name } = repertoire(found[0] ?? "");
    const begins = ` ${folded(name)} ${folded(other_name)}`.includes(` ${query}`);
    highlighted = query && (begins || found.length === 1) ? 0 : NONE;
    draw();
  }

  function clear() {
    [finder.value, searching, highlighted] = ["", false, NONE];
    say(`${prompt}…`);
    draw();
  }

  /** @param {string} message @param {boolean} failed */
  function say(message, failed = false) {
    if (finder.placeholder === message) return;
    finder.placeholder = message;
    finder.classList.toggle("refused", failed);
    said.textContent = failed ? message : "";
  }

  /** @param {string} label */
  function take(label) {
    [finder.value, searching] = ["", false];
    const chosen = choose(label);
    clear();
    return chosen;
  }

  function draw() {
    const found = labels();
    const nothing = finder.value
      ? t("No repertoire has that name.")
      : t("No suggestions. Type the first letters of a repertoire, or pick it below.");
    const own = span?.checked && !span.unsaved ? span.label : null;
    const state = [found, nothing, searching, highlighted, own, span?.label, span?.suggestions];
    refill(options, state, () => (found.length ? found.map(option) : h("li", "hint", nothing)));
    for (const chip of element.querySelectorAll(".chip"))
      chip.classList.toggle("chosen", chip.getAttribute("data-label") === own);
  }

  /** @param {string} label @param {number} index */
  function option(label, index) {
    const { name, family, definition } = repertoire(label);
    const score = span?.suggestions.find((each) => each.label === label)?.score;
    const next = searching ? index === highlighted : label === span?.label;
    const content = [
      keys(`${index + 1}`),
      h(
        "span",
        "name",
        sign(family),
        name,
        span?.checked && !span.unsaved && label === span.label && " ✓",
        next && keys("↵"),
      ),
      h("span", "score", score !== undefined && [bar(score), percent(score)]),
      h("span", "definition", definition, searching && next && guide(repertoire(label))),
    ];
    const look = {
      class: classes("option", family, next && "next"),
      title: guideText(repertoire(label)),
    };
    return h(
      "li",
      {},
      button(content, () => clicked(label), look),
    );
  }

  return {
    element,
    clear,
    isSearching: () => searching,
    /** On a phone that would cover the text with a keyboard. */
    focus() {
      if (!matchMedia("(pointer: coarse)").matches) finder.focus({ preventScroll: true });
    },
    /** @param {Span} shown */
    show(shown) {
      span = shown;
      draw();
    },
    /** @param {string} letter */
    type: (letter) => search(finder.value + letter),
    /** While she searches, no key is a command.
     * @param {string} key @param {() => void} refused called if it chose nothing, and was meant to
     */
    press(key, refused) {
      const found = labels();
      if (key === "Escape") return clear();
      if (key === " ") return search(`${finder.value} `);
      if (key === "Backspace" || key === "Delete") {
        const selected = finder.selectionStart !== finder.selectionEnd;
        return search(selected ? "" : finder.value.slice(0, -1));
      }
      if (key === "ArrowDown" || key === "ArrowUp") {
        const step = key === "ArrowUp" ? -1 : 1;
        highlighted = Math.max(0, Math.min(highlighted + step, found.length - 1));
        return draw();
      }
      if (key !== "Enter" && !/^\d$/.test(key)) return;
      const picked = found[key === "Enter" ? highlighted : Number(key) - 1];
      if (picked) return take(picked);
      const typed = finder.value.trim();
      clear();
      say(
        typed
          ? t('"{typed}" is no repertoire. Nothing was decided.', { typed })
          : t("You erased the name. Nothing was decided."),
        true,
      );
      refused();
    },
  };
}

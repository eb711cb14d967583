/** The suggestions for a span, and finding any other repertoire by typing. */

import { button, input, keys } from "../controls.js";
import { bar, classes, fill, h } from "../dom.js";
import { percent, t } from "../language.js";
import { findRepertoires, palette, repertoire, sign } from "../parts/repertoires.js";

const SHOWN = 5;

/** @param {(label: string) => void} choose */
export function chooser(choose) {
  /** @type {Span | null} */
  let span = null;
  let highlighted = 0;
  const prompt = t("Type to find a repertoire");
  const finder = input({
    id: "finder",
    "aria-label": prompt,
    placeholder: `${prompt}…`,
    oninput: () => highlight(0),
  });
  const options = h("ol", "options");
  const title = t("Suggestions");
  const element = h(
    "section",
    { class: "chooser card", "aria-label": title },
    finder,
    options,
    h("div", "all", palette(take)),
  );

  function labels() {
    const suggested = span?.suggestions.map((each) => each.label) ?? [];
    if (!finder.value.trim()) return suggested;
    return findRepertoires(finder.value, suggested)
      .slice(0, SHOWN)
      .map((each) => each.label);
  }

  /** @param {string} label */
  function take(label) {
    clear();
    choose(label);
  }

  function clear() {
    finder.value = "";
    highlight(0);
  }

  /** @param {number} index */
  function highlight(index) {
    const found = labels();
    highlighted = Math.max(0, Math.min(index, found.length - 1));
    const nothing = finder.value
      ? t("No repertoire has that name.")
      : t("No suggestions. Type the first letters of a repertoire, or pick it below.");
    fill(options, found.length ? found.map(option) : h("li", "hint", nothing));
    for (const chip of element.querySelectorAll(".chip")) {
      chip.classList.toggle(
        "chosen",
        Boolean(span?.checked) && chip.getAttribute("data-label") === span?.label,
      );
    }
  }

  /** @param {string} label @param {number} index */
  function option(label, index) {
    const { name, family, definition } = repertoire(label);
    const score = span?.suggestions.find((each) => each.label === label)?.score;
    const next = finder.value ? index === highlighted : label === span?.label;
    const content = [
      keys(`${index + 1}`),
      h(
        "span",
        "name",
        sign(family),
        name,
        span?.checked && label === span.label && " ✓",
        next && keys("↵"),
      ),
      h("span", "score", score !== undefined && [bar(score), percent(score)]),
      h("span", "definition", definition),
    ];
    return h(
      "li",
      {},
      button(content, () => take(label), {
        class: classes("option", family, next && "next"),
        title: definition,
      }),
    );
  }

  return {
    element,
    finder,
    /** @param {Span} shown */
    show(shown) {
      span = shown;
      highlight(highlighted);
    },
    /** While something is typed, keys belong to the search. @param {KeyboardEvent} event */
    key(event) {
      const found = labels();
      const picked = event.key === "Enter" ? found[highlighted] : found[Number(event.key) - 1];
      if (picked && event.key !== " ") take(picked);
      else if (event.key === "Escape") clear();
      else if (event.key === "ArrowDown") highlight(highlighted + 1);
      else if (event.key === "ArrowUp") highlight(highlighted - 1);
      else return;
      event.preventDefault();
    },
  };
}

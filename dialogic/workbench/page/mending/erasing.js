/** Erasing for good, after seeing what will go. */

import { card, field, input, select, slowButton } from "../controls.js";
import { fill, h, shortened } from "../dom.js";
import { ngettext, t } from "../language.js";
import { outcome, toast } from "../messages.js";
import { read, write } from "../server.js";
import { session } from "../session.js";
import { changeDialog } from "./form.js";

/**
 * Shows what would go, and resolves to whether she erased it.
 * @param {ErasedKind} kind @param {number} key a text's number, or a question's or an import's id
 */
export async function confirmErasing(kind, key) {
  /** @type {Erasure} */
  const { texts, checked, first, seen } = await read("/erase/preview", { kind, key });
  const rows = first.map(({ record, about, text }) =>
    h(
      "li",
      {},
      h("span", "asked", [t("Text {number}", { number: record }), ...about].join(" · ")),
      h("span", "prose", text),
    ),
  );
  const unseen = texts - first.length;
  const content = [
    h(
      "p",
      {},
      h("b", {}, ngettext("{count:,} text will go.", "{count:,} texts will go.", texts)),
      " ",
      checked > 0 &&
        ngettext("So will {count:,} checked span.", "So will {count:,} checked spans.", checked),
    ),
    h("ul", { class: "passages", tabindex: 0, "aria-label": t("Texts") }, rows),
    unseen > 0 &&
      h("p", "hint", ngettext("And {count:,} more text.", "And {count:,} more texts.", unseen)),
  ];
  const done = await changeDialog({
    title: t("Erase for good?"),
    content,
    action: t("Erase for good"),
    final: t(
      "It goes from the study, its history and its backups, and from a colleague's copy when she merges yours. Your original files, and those that you downloaded, are not touched: delete them yourself.",
    ),
    wide: true,
    work: () => write("/erase", { kind, key, seen }),
  });
  if (!done) return false;
  session.place = null;
  toast(ngettext("Erased {count:,} text.", "Erased {count:,} texts.", texts));
  return true;
}

/** @param {Contents} contents @param {() => Promise<void>} refresh */
export function erasingCard({ questions }, refresh) {
  const [place, which] = [outcome(), h("div", "grow")];
  /** @type {ErasedKind} */
  let kind = "text";
  /** @type {HTMLInputElement | HTMLSelectElement} */
  let key = input();

  /** @param {string} chosen */
  async function choose(chosen) {
    kind = /** @type {ErasedKind} */ (chosen);
    if (kind === "text") key = input({ type: "number", min: 1 });
    else if (kind === "question") key = select(options(questions), null);
    else key = select(options((await read("/erase/respondents")).respondents), null);
    fill(which, field(kind === "text" ? t("Its number") : t("Which"), key));
  }

  const kinds = select(
    [
      ["text", t("A text")],
      ["respondent", t("A respondent")],
      ["question", t("A question")],
    ],
    kind,
    (chosen) => place.of(() => choose(chosen)),
  );
  const look = slowButton(t("See what will go…"), () =>
    place.of(async () => {
      if (!key.value) return key.focus();
      if (await confirmErasing(kind, Number(key.value))) await refresh();
    }),
  );
  place.of(() => choose(kind));
  const hint = t(
    "For instance, when someone withdraws consent. To erase all that came from one file, see the list of files.",
  );
  return card(
    t("Erase for good"),
    h("p", "hint", hint),
    h("div", "row fields", field(t("What"), kinds), which, look),
    place.element,
  );
}

/** @param {[number, string][]} named @returns {[string, string][]} */
function options(named) {
  return named.map(([key, name]) => [String(key), shortened(name, 90)]);
}

/** Replacing a name: what may be one, and each passage that has it. */

import { button, card, field, input, slowButton, tick } from "../controls.js";
import { fill, h } from "../dom.js";
import { ngettext, number, t } from "../language.js";
import { notes, outcome, toast } from "../messages.js";
import { read, write } from "../server.js";
import { session } from "../session.js";
import { changeDialog, nameBox } from "./form.js";

const FIRST_CANDIDATES = 30; // of a kind

/** By kind of candidate: its heading, and what stands for it unless she says otherwise. */
function kinds() {
  return new Map([
    ["email", [t("E-mail addresses"), t("[EMAIL]")]],
    ["telephone", [t("Telephone numbers"), t("[TELEPHONE]")]],
    ["tax_code", [t("Tax codes"), t("[TAX CODE]")]],
    ["name_column", [t("From columns of names"), t("[NAME]")]],
    ["capitalised", [t("Capitalised words inside sentences"), t("[NAME]")]],
  ]);
}

/** @param {() => Promise<void>} refresh draws the other cards again, which may show the name */
export function namesCard(refresh) {
  const [place, proposed, name] = [outcome(), h("div", "stack candidates"), input()];

  /** @param {string} wanted @param {string} standIn */
  const replace = (wanted, standIn) =>
    place.of(async () => {
      /** @type {{passages: Passage[], more: number, serial: number}} */
      const { passages, more, serial } = await read("/names/find", { name: wanted });
      if (!passages.length) return notes([t('"{name}" was not found.', { name: wanted })]);
      // A field may tell respondents apart, and one stand-in for all would make them one person.
      const inField = passages.some((each) => each.place === "field");
      const offered = inField ? standIn.replace("]", ` ${serial}]`) : standIn;
      const done = await confirmReplacing(wanted, offered, passages, more);
      if (!done) return null;
      [name.value, session.place] = ["", null];
      toast(ngettext("Replaced in {count:,} passage.", "Replaced in {count:,} passages.", done));
      if (proposed.hasChildNodes()) await propose();
      await refresh();
      return null;
    });

  async function propose() {
    /** @type {{candidates: Candidate[]}} */
    const { candidates } = await read("/names/candidates");
    const groups = [...kinds()].map(([kind, [heading, standIn]]) => {
      const members = candidates.filter((each) => each.kind === kind);
      return members.length > 0 && group(heading, members, (text) => replace(text, standIn));
    });
    const limit = candidates.length
      ? t("Click one to see its passages. These are only proposals: read the texts too.")
      : t("Nothing was found. A name in lower case is not proposed: read the texts too.");
    fill(proposed, h("p", "hint", limit), groups);
  }

  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    replace(name.value.trim(), t("[NAME]"));
  };
  return card(
    t("Replace a name"),
    h("p", "hint", t("You see each passage first, and choose where to replace it.")),
    h(
      "form",
      { class: "row fields", onsubmit },
      field(t("Name"), name),
      h("button", {}, t("Find…")),
      slowButton(t("Propose names"), () => place.of(propose)),
    ),
    place.element,
    proposed,
  );
}

/** @param {string} heading @param {Candidate[]} members @param {(text: string) => unknown} open */
function group(heading, members, open) {
  const chips = h("div", "row chips");
  /** @param {number} most */
  function draw(most) {
    const shown = members
      .slice(0, most)
      .map(({ text, texts }) =>
        button([text, " ", h("span", "hint", number(texts))], () => open(text), { class: "small" }),
      );
    const more = button(t("Show more"), () => draw(4 * most), { class: "small quiet" });
    fill(chips, shown, members.length > most && more);
  }
  draw(FIRST_CANDIDATES);
  return h("section", {}, h("h3", "legend", heading), chips);
}

/**
 * Resolves to how many passages were replaced, or to null.
 * @param {string} name @param {string} standIn @param {Passage[]} passages @param {number} more
 */
function confirmReplacing(name, standIn, passages, more) {
  const replacement = nameBox(standIn);
  const ticked = new Set(passages.filter((each) => each.likely));
  const [list, count] = [h("ul", "passages"), h("b", "grow")];
  const drawCount = () =>
    fill(count, t("Ticked: {ticked:,} of {all:,}", { ticked: ticked.size, all: passages.length }));

  /** @param {Passage} passage */
  function row(passage) {
    const { before, found, after } = passage;
    const label = [
      h("span", "asked", whereIs(passage)),
      h("span", "prose", before, h("mark", {}, found), after),
    ];
    const box = tick(label, ticked.has(passage), (on) => {
      if (on) ticked.add(passage);
      else ticked.delete(passage);
      drawCount();
    });
    return h("li", {}, box);
  }

  /** @param {Passage[]} chosen */
  function draw(chosen) {
    ticked.clear();
    for (const each of chosen) ticked.add(each);
    fill(list, passages.map(row));
    drawCount();
  }

  draw([...ticked]);
  const all = button(t("Tick all"), () => draw(passages), { class: "small" });
  const none = button(t("Untick all"), () => draw([]), { class: "small" });
  const rest =
    more > 0 &&
    notes([
      ngettext(
        "There is {count:,} more passage: look again afterwards.",
        "There are {count:,} more passages: look again afterwards.",
        more,
      ),
    ]);
  return changeDialog({
    title: t('Replace "{name}"', { name }),
    content: [field(t("Replace with"), replacement), h("div", "row", count, all, none), list, rest],
    action: t("Replace"),
    final: t(
      "The ticked words go from the study, its history and its backups, and from a colleague's copy when she merges yours. Files that you downloaded earlier still have them.",
    ),
    wide: true,
    async work() {
      const keys = [...ticked].map((each) => each.key);
      const asked = { name, replacement: replacement.value, keys };
      return (await write("/names/replace", asked)).replaced;
    },
  });
}

/** @param {Passage} passage */
function whereIs({ number: record, place, past, texts: count }) {
  const places = { field: t("in a field"), note: t("in a note"), theme: t("in a theme") };
  return [
    record && t("Text {number}", { number: record }),
    { ...places, text: "", other: t("elsewhere in the study") }[place],
    count > 1 && ngettext("{count:,} time", "{count:,} times", count),
    past && t("only in the history"),
  ]
    .filter(Boolean)
    .join(" · ");
}

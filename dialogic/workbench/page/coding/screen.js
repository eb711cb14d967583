/** The coding screen: one text, its suggestions, and what stands beside them. */

import { ask, button, field, keys, select, tick } from "../controls.js";
import { fill, h, shortened } from "../dom.js";
import { fieldName, ngettext, pgettext, t } from "../language.js";
import { remarks } from "../parts/excerpts.js";
import { tag } from "../parts/repertoires.js";
import { read, write } from "../server.js";
import { go, redraw, session } from "../session.js";
import { inTurn } from "../turns.js";
import { beside } from "./beside.js";
import { chooser } from "./chooser.js";
import { Controller } from "./controller.js";
import { COMMANDS, keyName, press } from "./keyboard.js";
import { drawSpans } from "./text.js";

const SHOWN_FIELDS = 6;
const LONG_TEXT = 260; // characters, from which the type is smaller

/** @returns {Promise<View>} */
export async function codingScreen() {
  const controller = new Controller(draw);
  const choices = chooser((label) => inTurn(() => controller.decide({ kind: "label", label })));
  const context = beside();
  const [about, question, below, last] = [
    h("div", "about"),
    h("h1", "question"),
    h("div", "below"),
    h("div", "last"),
  ];
  const prose = h("div", {
    class: "prose text",
    tabindex: 0,
    role: "group",
    "aria-label": t("Text"),
    onclick: pointed,
  });
  const spoken = h("div", { class: "unseen", "aria-live": "polite" });
  /** @param {Child} label @param {string} name @param {Record<string, unknown>} more */
  const tool = (label, name, more = {}) =>
    button(label, () => inTurn(() => press(controller, name)), more);
  /** @param {string} label @param {string} name */
  const keyed = (label, name) => tool([label, keys(name)], name, { class: "quiet" });
  const tools = h(
    "div",
    "tools",
    tool([t("Accept"), keys("↵")], "Enter", { class: "primary" }),
    keyed(t("Divide"), "⇧D"),
    keyed(t("Unite"), "⇧U"),
    keyed(t("Move"), "⇧M"),
    keyed(t("Themes"), "⇧T"),
    keyed(t("Note"), "⇧N"),
    keyed(t("Aside"), "⇧P"),
    h("span", "grow"),
    tool("←", "⇧ArrowLeft", {
      class: "icon",
      "aria-label": t("Previous text"),
    }),
    tool("→", "⇧ArrowRight", { class: "icon", "aria-label": t("Next text") }),
  );
  const stage = h("section", "stage card", about, question, prose, below, tools, spoken);
  const working = [stage, choices.element, context.element];
  const [strip, body] = [h("div", "strip"), h("div", "bench")];
  const element = h("div", { class: "coding", onclick: refocus }, strip, body);
  let idle = "";

  function draw() {
    const { text, span, cutting } = controller;
    fill(
      last,
      controller.last && [
        t("Last:"),
        " ",
        h("span", "prose", shortened(controller.last.text, 48)),
        tag(controller.last.label),
      ],
    );
    if (!text || !span) return drawIdle();
    if (!stage.isConnected || idle) {
      idle = "";
      fill(body, working);
      choices.finder.focus();
    }
    fill(
      about,
      h("b", {}, t("Text {number}", { number: text.record })),
      text.audit && h("span", "badge", t("audit sample")),
      text.fields
        .slice(0, SHOWN_FIELDS)
        .map(([name, value]) =>
          h("span", {}, `${shortened(fieldName(name), 24)}: `, h("b", {}, shortened(value, 32))),
        ),
    );
    about.title = text.fields.map(([name, value]) => `${name}: ${value}`).join("\n");
    fill(question, text.question || h("span", "unseen", pgettext("screen", "Code")));
    fill(prose, drawSpans(text.spans, controller.index, cutting));
    prose.classList.toggle("long", (text.spans.at(-1)?.end ?? 0) > LONG_TEXT);
    fill(below, cutting ? cuttingHint() : extras(text, span));
    fill(spoken, span.text, " ", tag(span.label, span.checked));
    choices.show(span);
    context.show(text, span);
    prose.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {CodedText} text @param {Span} span */
  function extras(text, span) {
    const copies = ngettext(
      "Decide for the identical copy too",
      "Decide for the {count:,} identical copies too",
      text.copies,
    );
    const small = { class: "quiet small" };
    return [
      remarks(span),
      h("span", "grow"),
      text.copies > 0 &&
        tick([copies, " ", keys("⇧C")], controller.memory.copies, () => controller.toggleCopies()),
      span.checked && tool(t("Remove the check"), "Delete", small),
      text.spans.filter((each) => each.label && !each.checked).length > 1 &&
        tool([t("Accept the whole text"), keys("⇧↵")], "⇧Enter", small),
    ];
  }

  function cuttingHint() {
    return [
      h("span", "badge", t("Where does the second part start?")),
      h(
        "span",
        {},
        keys("←", "→"),
        " ",
        t("word"),
        " ",
        keys("↑", "↓"),
        " ",
        t("punctuation"),
        " ",
        keys("↵"),
        " ",
        t("cut, or click"),
      ),
      tool([t("Cancel"), keys("Esc")], "Escape", { class: "quiet small" }),
    ];
  }

  function drawIdle() {
    const [title, ...content] = idleMessage();
    if (idle === title) return;
    idle = `${title}`;
    fill(body, h("section", "card idle", h("h1", {}, title), content));
  }

  /** A click chooses a span or, while cutting, a word. A double click cuts.
   * @param {MouseEvent} event
   */
  function pointed(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const at = Number(target.closest("[data-at]")?.getAttribute("data-at") ?? Number.NaN);
    const index = Number(target.closest("[data-span]")?.getAttribute("data-span") ?? Number.NaN);
    const wanted = controller.cutting
      ? target.closest(".cutting")
      : event.detail === 2 && at !== controller.span?.start;
    if (wanted && at >= 0) {
      getSelection()?.removeAllRanges();
      inTurn(() => controller.cut(at));
    } else if (index >= 0 && (index !== controller.index || controller.cutting)) {
      inTurn(() => controller.select(index));
    }
  }

  /** After a click on a button, Enter must accept and not press it again. @param {MouseEvent} event */
  function refocus(event) {
    const pressed = /** @type {HTMLElement} */ (event.target).closest("button, .tick");
    if (event.detail > 0 && pressed && !document.querySelector("dialog[open]"))
      choices.finder.focus();
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    const name = keyName(event);
    const onControl = /** @type {HTMLElement} */ (event.target).matches(
      "a, button, [type=checkbox]",
    );
    if (onControl && (name === "Enter" || name === " ")) return;
    if (choices.finder.value) choices.key(event);
    else if (Object.hasOwn(COMMANDS, name)) {
      event.preventDefault();
      // A key held down moves, and never decides.
      if (!event.repeat || name.includes("Arrow")) inTurn(() => press(controller, name));
    } else if (/^\p{L}$/u.test(event.key)) choices.finder.focus();
    else if (event.key.length === 1) event.preventDefault();
  }

  const reopen = () => {
    choices.finder.focus();
    inTurn(() => controller.open(null));
  };
  fill(strip, session.status.blind ? blindStrip() : queueControls(controller, reopen), last);
  await controller.open(session.place);
  return {
    element,
    key,
    shown: () => (controller.text ? choices.finder.focus() : undefined),
    waiting: () =>
      !controller.text && session.status.labelling && session.status.totals.waiting > 0,
    polled: () =>
      inTurn(() => (controller.text ? controller.awaitSuggestions() : controller.open(null))),
    async reversed({ record, start, kind }) {
      controller.last = null;
      if (kind === "define" || kind === "blind") return redraw();
      if (record !== null && controller.memory.trail.at(-1) === record)
        controller.memory.trail.pop();
      await controller.open(record === null ? session.place : { record, start });
    },
  };
}

/** @param {Controller} controller @param {() => void} reopen */
function queueControls(controller, reopen) {
  /** @param {"scope" | "order"} setting @returns {(value: string) => void} */
  const set = (setting) => (value) => {
    session[setting] = value;
    reopen();
  };
  const scopes = select(
    [
      ["all", t("to check")],
      ["aside", pgettext("texts", "put aside")],
      ["audit", t("of the audit sample")],
    ],
    session.scope,
    set("scope"),
  );
  const orders = select(
    [
      ["random", t("random: the model learns sooner")],
      ["file", t("as in the file")],
      ["doubt", t("least sure first")],
    ],
    controller.queue.order,
    set("order"),
  );
  return [field(t("Texts"), scopes), field(t("Order"), orders)];
}

function blindStrip() {
  return [
    h("span", "badge", t("Coding blind")),
    h("span", "hint", t("You see no suggestions, and nobody else's decisions.")),
    button(t("Finish"), finishBlind, { class: "small" }),
  ];
}

async function finishBlind() {
  const { done = 0, texts = 0 } = session.status.blind ?? {};
  const warning = ngettext(
    "You have finished {count:,} text of {total:,}. You will then see the others' coding, and cannot resume the sample.",
    "You have finished {count:,} texts of {total:,}. You will then see the others' coding, and cannot resume the sample.",
    done,
    { total: texts },
  );
  const title = t("Finish coding blind?");
  if (done < texts && !(await ask(title, h("p", {}, warning), t("Finish")))) return;
  await write("/blind/end");
  session.place = null;
  go("team");
}

/** A title, and what goes under it, for when there is no text to show. @returns {Child[]} */
function idleMessage() {
  const { totals, blind, labelling, problem, audit } = session.status;
  /** @param {string} label @param {() => unknown} action */
  const primary = (label, action) => button(label, action, { class: "primary" });
  /** @param {string} scope */
  const codeScope = (scope) => () => {
    session.scope = scope;
    redraw();
  };
  if (blind) return [t("The sample is done"), primary(t("Go to the comparison"), finishBlind)];
  if (!totals.texts) return [t("The study is empty"), primary(t("Add files"), () => go("study"))];
  const reading =
    totals.waiting > 0 &&
    (session.scope === "all" || (session.scope === "audit" && audit[0] < audit[1]));
  if (reading && problem) return [t("The model does not start"), h("p", "problem", problem)];
  if (reading && !labelling) {
    return [
      t("Reading is stopped"),
      primary(t("Resume reading"), () => read("/labelling", { running: true })),
    ];
  }
  if (reading) {
    const meanwhile = t("The next text is a few seconds away. Meanwhile, press ? to see the keys.");
    return [t("The model is reading…"), h("p", "hint", meanwhile)];
  }
  const results = primary(t("Go to the results"), () => go("results"));
  if (session.scope !== "all") {
    return [
      t("Nothing is left here"),
      h("div", "row centre", results, button(t("Back to all texts"), codeScope("all"))),
    ];
  }
  const aside = totals.aside > 0 && button(t("Take up those put aside"), codeScope("aside"));
  return [t("You have seen every text"), h("div", "row centre", results, aside)];
}

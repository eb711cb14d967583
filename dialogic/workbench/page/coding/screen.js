/** The coding screen: one text, its suggestions, and what stands beside them. */

import { button, field, keys, select, tick } from "../controls.js";
import { fill, h, refill, shortened } from "../dom.js";
import { fieldName, ngettext, pgettext, t } from "../language.js";
import { remarks } from "../parts/excerpts.js";
import { events, redraw, session } from "../session.js";
import { inTurn } from "../turns.js";
import { beside } from "./beside.js";
import { chooser } from "./chooser.js";
import { COMMANDS, keyCap, runCommand } from "./commands.js";
import { Controller } from "./controller.js";
import { finishBlind, idleMessage } from "./idle.js";
import { isLetter, keyboard } from "./keyboard.js";
import { outbox } from "./outbox.js";
import { offeredThemes, suggestedThemes } from "./suggested-themes.js";
import { spanTag } from "./text.js";
import { transcript } from "./transcript.js";
import { unsaved } from "./unsaved.js";

const SHOWN_FIELDS = 6;

/** @returns {Promise<View>} */
export async function codingScreen() {
  const controller = new Controller(draw);
  const choices = chooser((label) => controller.decide({ kind: "label", label }));
  const [context, talk, lost] = [beside(), transcript(controller), unsaved(controller)];
  const [about, question, below] = [h("div", "about"), h("h1", "question"), h("div", "below")];
  const [count, tools, last] = [h("span", "count"), h("div", "tools"), h("div", "last")];
  const spoken = h("div", { class: "unseen", "aria-live": "polite" });
  const waiting = t("Keys are held back. Pause for a second, or press Esc.");
  const held = h("div", { class: "held", hidden: true }, waiting);
  const typing = keyboard(controller, choices, (shown) => {
    held.hidden = !shown;
  });
  const heading = [h("div", "facts", about, count, held), question];
  const stage = h("section", "stage card", heading, talk.element, below, tools, spoken);
  const working = [stage, choices.element, context.element];
  const [strip, moves, body] = [h("div", "strip"), h("div", "moves"), h("div", "bench")];
  const element = h("div", "coding", strip, lost.element, body);
  let [idle, place] = ["", ""];

  function draw() {
    const { text, span, cutting } = controller;
    drawLast();
    lost.draw();
    if (!text || !span) return drawIdle();
    if (!stage.isConnected || idle) {
      idle = "";
      if (stage.parentElement !== body) fill(body, working);
      if (!document.querySelector("dialog[open]")) choices.focus();
    }
    // Letters that were typed for one span never carry over to another.
    if (place !== `${text.record} ${span.start}` && choices.isSearching()) choices.clear();
    place = `${text.record} ${span.start}`;
    refill(about, [text.record, text.audit, text.fields], () => facts(text));
    about.title = text.fields.map(([name, value]) => `${name}: ${value}`).join("\n");
    const position = { number: text.first + controller.index + 1, total: text.total };
    refill(count, position, () => text.total > 1 && t("span {number:,} of {total:,}", position));
    refill(
      question,
      text.question,
      () => text.question || h("span", "unseen", pgettext("screen", "Code")),
    );
    drawButtons(tools, "tools");
    drawButtons(moves, "strip");
    const state = [Boolean(cutting), span.note, span.themes, text.copies, controller.memory.copies];
    state.push(offeredThemes(text), span.suggested_themes, span.no_themes);
    refill(below, [state, offered("below")], () => (cutting ? cuttingHint() : extras(text, span)));
    refill(spoken, [place, span.label, span.checked], () => [
      shortened(span.text, 2000),
      " ",
      spanTag(span),
    ]);
    choices.show(span);
    context.show(text, span);
    talk.draw(text);
  }

  function drawLast() {
    const { text, start } = controller.last ?? {};
    const span = text?.spans.find((each) => each.start === start);
    refill(
      last,
      span,
      () =>
        span?.checked && [
          t("Last:"),
          " ",
          h("span", "prose", shortened(span.text, 40)),
          spanTag(span),
        ],
    );
  }

  /** The key and label of each button that goes there now. @param {string} where */
  function offered(where) {
    return COMMANDS.flatMap(({ keys, label, when, useful = when, place = "below" }) =>
      label && place === where && (!useful || useful(controller))
        ? [[keys[0], label(controller)]]
        : [],
    );
  }

  /** @param {string[]} offer */
  function commandButton([name, label]) {
    const run = () =>
      inTurn(() => {
        if (name === "Enter" && choices.isSearching()) return choices.press(name, () => {});
        if (name === "Enter" && controller.cutting) return controller.cut();
        return runCommand(controller, name);
      });
    if (name.includes("Arrow")) {
      const look = {
        class: "icon repeats",
        "aria-label": label,
        title: `${label} (${keyCap(name)})`,
      };
      return button(keyCap(name).replace("⇧", ""), run, look);
    }
    return button([label, keys(keyCap(name))], run, {
      class: name === "Enter" ? "primary" : "quiet",
    });
  }

  /** @param {HTMLElement} parent @param {string} where */
  function drawButtons(parent, where) {
    const offers = offered(where);
    refill(parent, offers, () => offers.map(commandButton));
  }

  /** @param {CodedText} text @param {Span} span */
  function extras(text, span) {
    const copies = ngettext(
      "Decide for the identical copy too",
      "Decide for the {count:,} identical copies too",
      text.copies,
    );
    return [
      remarks(span),
      suggestedThemes(text, span),
      h("span", "grow"),
      text.copies > 0 &&
        tick([copies, " ", keys("=")], controller.memory.copies, () => controller.toggleCopies()),
      offered("below").map(commandButton),
    ];
  }

  function cuttingHint() {
    const cancel = () => inTurn(() => controller.select(controller.index));
    return [
      h("span", "badge", t("Where does the second part start?")),
      h("span", {}, keys("←", "→"), " ", t("word")),
      h("span", {}, keys("↑", "↓"), " ", t("punctuation")),
      h("span", {}, keys("↵"), " ", t("cut, or click")),
      button([t("Cancel"), keys("Esc")], cancel, { class: "quiet" }),
    ];
  }

  function drawIdle() {
    const [title, ...content] = idleMessage();
    if (idle === title) return;
    idle = `${title}`;
    refill(moves, null, () => {
      const back = () => inTurn(() => controller.open(controller.memory.trail.pop() ?? null));
      return (
        controller.memory.trail.length > 0 && button(t("Previous text"), back, { class: "quiet" })
      );
    });
    fill(body, h("section", "card idle", h("h1", {}, title), content));
  }

  const reopen = () => {
    choices.focus();
    inTurn(() => controller.open(null));
  };
  fill(strip, session.status.blind ? blindStrip() : queueControls(controller, reopen), moves, last);
  await controller.open(session.place);
  return {
    element,
    key: typing.key,
    takes: (event) => isLetter(event) && strip.contains(/** @type {Node} */ (event.target)),
    shown(signal) {
      outbox.listener = controller;
      events.addEventListener("interrupted", typing.hold, { signal });
      events.addEventListener("status", lost.draw, { signal });
      signal.addEventListener("abort", () => {
        outbox.listener = null;
      });
      draw();
      choices.focus();
    },
    refocus: choices.focus,
    waiting: () =>
      !controller.text && session.status.labelling && session.status.totals.waiting > 0,
    polled: () =>
      inTurn(() => (controller.text ? controller.awaitSuggestions() : controller.open(null))),
    async reversed({ record, start, kind }) {
      controller.last = null;
      choices.clear();
      if (kind === "define" || kind === "blind") return redraw();
      if (record === null) return controller.reload();
      const { trail } = controller.memory;
      const known = trail.at(-1)?.record === record ? trail.pop() : session.place;
      await controller.open({ record, start, served: known?.record === record && known.served });
    },
  };
}

/** @param {CodedText} text */
function facts(text) {
  const fields = text.fields.filter(
    ([name]) => !(text.talk && /^(speaker|(end_)?time)$/.test(name)),
  );
  return [
    h("b", {}, t("Text {number}", { number: text.record })),
    text.audit && h("span", "badge", t("audit sample")),
    fields
      .slice(0, SHOWN_FIELDS)
      .map(([name, value]) =>
        h("span", {}, `${shortened(fieldName(name), 24)}: `, h("b", {}, shortened(value, 32))),
      ),
  ];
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
      ["themes", t("checked, with themes to decide")],
    ],
    session.scope,
    set("scope"),
  );
  const orders = select(
    [
      ["random", t("random: it makes the sample")],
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

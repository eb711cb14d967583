/** The text being coded and, in an interview, the turns before and after it. */

import { button } from "../controls.js";
import { classes, h, patch, refill } from "../dom.js";
import { t } from "../language.js";
import { read } from "../server.js";
import { session } from "../session.js";
import { inTurn } from "../turns.js";
import { drawSpan, drawSpans } from "./text.js";

const LONG_TEXT = 260; // characters, from which the type is smaller
const MORE_TURNS = 20;

/** @param {import("./controller.js").Controller} controller */
export function transcript(controller) {
  const [before, opening, closing, after] = [h("div"), h("div"), h("div"), h("div")];
  const prose = h("div", { class: "prose text", onclick: pointed });
  const here = h("div", "turn here", opening, prose, closing);
  const region = { class: "talk", tabindex: 0, role: "group", "aria-label": t("Text") };
  const element = h("div", region, before, here, after);
  let [record, stood] = [0, ""];

  /** @param {CodedText} text */
  function draw(text) {
    const { index, cutting } = controller;
    const { talk, spans } = text;
    const turns = talk?.turns ?? [];
    const at = turns.findIndex((turn) => turn.record === text.record);
    element.classList.toggle("interview", Boolean(talk));
    prose.classList.toggle("long", Boolean(talk) || (spans.at(-1)?.end ?? 0) > LONG_TEXT);
    patch(before, [
      [talk?.earlier, () => h("div", "more", talk?.earlier && widener(t("Earlier turns"), -1))],
      ...turns.slice(0, Math.max(0, at)).map((turn) => neighbour(turn, true)),
      [turns[at]?.prompt ?? 0, () => h("div", {}, prompt(turns[at]))],
    ]);
    patch(after, [
      ...turns.slice(at + 1).map((turn) => neighbour(turn, false)),
      [talk?.later, () => h("div", "more", talk?.later && widener(t("Later turns"), 1))],
    ]);
    const later = text.first + spans.length < text.total;
    refill(opening, [text.record, text.first > 0], () => [
      turns[at] && who(turns[at]),
      text.first > 0 && partButton(t("Previous part"), -1),
    ]);
    refill(closing, later, () => later && partButton(t("Next part"), 1));
    patch(
      prose,
      spans.map((span, each) => [
        [text.record, each, span, each === index, cutting && [cutting.first, cutting.cursor]],
        () => h("span", {}, drawSpan(span, each, index, cutting)),
      ]),
    );
    follow(text);
  }

  /** Scrolls only when she has moved, so that a save does not undo her own scrolling.
   * @param {CodedText} text
   */
  function follow(text) {
    const standing = `${text.record} ${controller.span?.start} ${controller.cutting?.cursor}`;
    if (standing === stood || !element.isConnected) return;
    const frame = element.getBoundingClientRect();
    if (text.record !== record) {
      const turn = here.getBoundingClientRect();
      const room = Math.max(frame.height - turn.height, frame.height / 2);
      element.scrollTop += turn.top - frame.top - (text.talk ? 0.7 * room : frame.height);
    }
    [record, stood] = [text.record, standing];
    prose.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Turn} turn @param {boolean} earlier @returns {[unknown, () => HTMLElement]} */
  function neighbour(turn, earlier) {
    const blind = Boolean(session.status.blind);
    const known = controller.left.find((each) => each.record === turn.record);
    const spans = !blind && !turn.clipped && known?.first === 0 ? known.spans : turn.spans;
    const words = spans.length ? drawSpans(spans, -1) : turn.text;
    const said = [earlier && turn.clipped && "… ", words, !earlier && turn.clipped && " …"];
    const open = () => getSelection()?.isCollapsed && inTurn(() => controller.pick(turn.record));
    const look = { class: classes("turn", !blind && "open"), onclick: !blind && open };
    return [
      [turn.record, spans],
      () => h("div", {}, prompt(turn), h("div", look, who(turn), h("div", "prose said", said))),
    ];
  }

  /** @param {string} label @param {1 | -1} side */
  function widener(label, side) {
    async function widen() {
      const { text } = controller;
      if (!text?.talk) return;
      const at = text.talk.turns.findIndex((turn) => turn.record === text.record);
      const reach = { before: at, after: text.talk.turns.length - at - 1 };
      reach[side < 0 ? "before" : "after"] += MORE_TURNS;
      text.talk = await read("/talk", { record: text.record, ...reach });
      const top = here.getBoundingClientRect().top;
      controller.draw();
      element.scrollTop += here.getBoundingClientRect().top - top;
    }
    return button(label, () => inTurn(widen), { class: "small" });
  }

  /** @param {string} label @param {1 | -1} step */
  function partButton(label, step) {
    const turn = () => {
      controller.index = step < 0 ? 0 : (controller.text?.spans.length ?? 1) - 1;
      return controller.step(step);
    };
    return h(
      "div",
      "more",
      button(label, () => inTurn(turn), { class: "small" }),
    );
  }

  /** A click chooses a span or, while cutting, a word. Selecting words changes nothing.
   * @param {MouseEvent} event
   */
  function pointed(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.detail > 1) return;
    const at = Number(target.closest("[data-at]")?.getAttribute("data-at") ?? Number.NaN);
    const index = Number(target.closest("[data-span]")?.getAttribute("data-span") ?? Number.NaN);
    if (at >= 0) inTurn(() => controller.cut(at));
    else if (index >= 0 && getSelection()?.isCollapsed) inTurn(() => controller.goTo(index));
  }

  return { element, draw };
}

/** @param {Turn} turn */
function who({ speaker, time }) {
  return h("div", "who", h("b", {}, speaker), time && h("span", {}, time));
}

/** @param {Turn | undefined} turn */
function prompt(turn) {
  const asker = h("div", "who", t("Interviewer"));
  return turn?.prompt ? h("div", "turn prompt", asker, h("div", "prose said", turn.prompt)) : null;
}

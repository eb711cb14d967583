/** The decisions that were not saved, beside the text as it is now. */

import { button } from "../controls.js";
import { h, refill, shortened } from "../dom.js";
import { actionName, ngettext, t } from "../language.js";
import { toast } from "../messages.js";
import { repertoire } from "../parts/repertoires.js";
import { saving } from "../server.js";
import { session } from "../session.js";
import { inTurn } from "../turns.js";
import { discard, outbox, trySending } from "./outbox.js";

/** @typedef {import("./outbox.js").Letter} Letter */

const REPEATABLE = ["label", "note", "themes"];

/** @param {import("./controller.js").Controller} controller */
export function unsaved(controller) {
  const title = t("Not saved");
  const element = h("section", { class: "unsaved", tabindex: 0, "aria-label": title });
  /** @param {string} label @param {() => unknown} step */
  const action = (label, step) => button(label, () => inTurn(step), { class: "small" });

  function draw() {
    /** @param {Letter} letter */
    const hers = ({ study, coder }) => study === session.study && coder === session.coder;
    const held = saving.held ? outbox.waiting.filter(hers) : [];
    const refused = outbox.refused.filter(hers);
    const spans = [held, refused].map((letters) => letters.map((letter) => letter.span));
    element.hidden = !held.length && !refused.length;
    refill(element, spans, () => [
      refused.length > 0 && h("p", { role: "alert" }, refused.at(-1)?.cause),
      refused.map((letter) =>
        row(letter, [
          REPEATABLE.includes(letter.decision.kind) && action(t("Keep mine"), () => retake(letter)),
          action(t("Discard"), () => discard(letter)),
        ]),
      ),
      held.length > 0 &&
        h(
          "div",
          "row",
          h(
            "b",
            "grow",
            ngettext(
              "{count:,} decision waits in this tab, and is saved as soon as that is possible.",
              "{count:,} decisions wait in this tab, and are saved as soon as that is possible.",
              held.length,
            ),
          ),
          action(t("Try again"), trySending),
          action(t("Discard"), () => discard().then(() => controller.reload())),
        ),
      held.map((letter) => row(letter, [])),
    ]);
  }

  /** Makes the decision again, on the text as it is now. @param {Letter} letter */
  async function retake(letter) {
    const { text, span, decision, queue } = letter;
    await controller.open({ record: text.record, start: span.start, served: queue.served });
    const now = controller.span;
    if (!now || controller.text?.record !== text.record) return;
    if (decision.kind === "note") {
      if (!(await controller.editNote(span.note))) return;
    } else if (decision.kind === "themes") {
      await controller.decide({ kind: "themes", themes: [...now.themes, ...span.themes] });
    } else if (now.start === span.start && now.end === span.end && span.label) {
      await controller.decide({ kind: "label", label: span.label });
    } else return toast(t("This span is now cut otherwise. Choose its repertoire again."));
    await discard(letter);
  }

  return { element, draw };
}

/** @param {Letter} letter @param {Child} buttons */
function row({ text, span, decision: { kind } }, buttons) {
  const words = {
    label: span.label && repertoire(span.label).name,
    note: `✎ ${span.note}`,
    themes: `# ${span.themes.join("; ")}`,
  }[/** @type {string} */ (kind)];
  const where = `${t("Text {number}", { number: text.record })}: ${shortened(span.text, 40)}`;
  const what = h(
    "span",
    "grow",
    h("span", "hint", where),
    " ",
    h("b", {}, words ?? actionName(kind)),
  );
  return h("div", "row", what, buttons);
}

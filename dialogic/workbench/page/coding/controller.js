/** What the coder can decide about the span that she is on. */

import { t } from "../language.js";
import { editText } from "../mending/text.js";
import { clearComplaint, toast } from "../messages.js";
import { repertoire } from "../parts/repertoires.js";
import { Refusal, saving } from "../server.js";
import { inTurn, interrupt } from "../turns.js";
import { foresee } from "./foreseeing.js";
import { post, settled } from "./outbox.js";
import { Position } from "./position.js";
import { askNote, askThemes } from "./remarks.js";
import { startCutting } from "./text.js";

/** @typedef {import("./outbox.js").Letter} Letter */

export class Controller extends Position {
  /** The span that was labelled last. @type {{text: CodedText, start: number} | null} */
  last = null;

  /** Decides, and goes on if that is the end of this span.
   * @param {Decision} decision @param {number} index of the span, if it is not the current one
   */
  decide(decision, index = this.index) {
    const { text } = this;
    if (!text) return;
    if (saving.held) throw new Refusal(saving.held, "held");
    if (decision.kind === "no_themes" && text.spans.some((span) => span.themes.length))
      throw new Refusal(t("This text has a theme. Take it off first."), "has_theme");
    const wasDue = text.due_outside !== null || text.spans.some((span) => this.isDue(span));
    const foreseen = this.send(text, index, decision);
    const labelled = decision.kind === "label" || decision.kind === "accept_text";
    if (labelled) this.last = { text, start: text.spans[index].start };
    const done = labelled || (decision.kind === "aside" && text.spans[index].aside);
    const goOn = () =>
      done ? this.advance(!wasDue && decision.kind === "label") : this.goTo(index);
    // Her copies may be among the texts that are held ready.
    const withCopies = this.memory.copies && text.copies > 0;
    return foreseen && !withCopies ? goOn() : settled().then(goOn);
  }

  /** @param {CodedText} text @param {number} index @param {Decision} decision
   * @returns {boolean} whether the text already shows its result
   */
  send(text, index, decision) {
    const expected = foresee(text.spans, index, decision);
    text.spans = expected ?? text.spans;
    const span = text.spans[index];
    const whole = decision.kind === "accept_text";
    const made = {
      ...decision,
      label: decision.kind === "label" ? (span.label ?? undefined) : undefined,
      span: text.first + (whole ? 0 : index),
      start: text.spans[whole ? 0 : index].start,
      count: whole ? text.spans.length : undefined,
      copies: this.memory.copies,
    };
    clearComplaint();
    post({ text, span, decision: made, expected, queue: this.queue });
    return expected !== null;
  }

  showing() {
    return this.text?.record;
  }

  /** @param {Letter} _letter @param {CodedText[]} ahead @param {number} [after] */
  saved(_letter, ahead, after) {
    this.expect(ahead, after);
    this.index = Math.min(this.index, (this.text?.spans.length ?? 1) - 1);
    this.draw();
  }

  /** Brings her back to the decision that was not saved.
   * @param {Letter} letter @param {CodedText | null} current
   */
  failed(letter, current) {
    interrupt();
    [this.last, this.ahead, this.left, this.served] = [null, [], [], letter.queue.served];
    if (current) this.show(current, letter.span.start);
    else setTimeout(() => inTurn(() => this.open(null)));
  }

  /** @param {number} rank from 0 */
  takeSuggestion(rank) {
    const label = this.span?.suggestions[rank]?.label;
    if (label) return this.decide({ kind: "label", label });
    const message = t("There is no suggestion {number} here.", { number: rank + 1 });
    if (this.span) throw new Refusal(message, "span_unlabelled");
  }

  uncheck() {
    return this.span?.checked && this.decide({ kind: "uncheck" });
  }

  /** The last span joins the one before it. */
  async join() {
    const spans = this.text?.spans ?? [];
    if (spans.length < 2) return toast(t("This text has only one span."));
    const index = Math.min(this.index, spans.length - 2);
    const checked = spans.slice(index, index + 2).filter((span) => span.checked);
    await this.decide({ kind: "join" }, index);
    if (!checked.length || this.span?.checked) return;
    const repertoires = checked.map((span) => repertoire(span.label ?? "").name);
    toast(
      t("The united span is to be checked again. Its parts had: {repertoires}.", { repertoires }),
    );
  }

  /** @param {"split" | "move"} kind */
  startCutting(kind) {
    if (!this.text) return;
    const again = this.cutting?.kind === kind;
    this.cutting = again ? null : startCutting(kind, this.text.spans, this.index);
    this.draw();
    // Else the Enter that was meant for the cut would accept the span.
    if (!again && !this.cutting)
      throw new Refusal(t("There is no cut to make or move here."), "cut_outside");
  }

  /** @param {number} [at] or else at the cursor */
  cut(at) {
    if (!this.cutting) return;
    const { kind, first, words, cursor } = this.cutting;
    return this.decide({ kind, at: at ?? words[cursor].at }, first);
  }

  /** @param {string} [draft] what she wrote before, and was not saved */
  editNote(draft) {
    return this.remark(async (span) => {
      const note = await askNote(span, draft);
      return note === null ? null : { kind: "note", note };
    });
  }

  editThemes() {
    return this.remark(async (span) => {
      const themes = await askThemes(span);
      return themes && { kind: "themes", themes };
    });
  }

  /** What she types goes to the span that she began it for, wherever the screen is by then.
   * @param {(span: Span) => Promise<Decision | null>} ask
   */
  async remark(ask) {
    const { text, index, span } = this;
    const decision = span && (await ask(span));
    if (!text || !decision) return false;
    this.send(text, index, decision);
    this.draw();
    return true;
  }

  async editText() {
    const record = this.text?.record;
    await settled();
    if (record && (await editText(record))) await this.reload();
  }

  toggleCopies() {
    this.memory.copies = !this.memory.copies;
    this.draw();
  }
}

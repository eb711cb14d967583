/** Where the coder is, and what each command does. It draws nothing itself. */

import { t } from "../language.js";
import { toast } from "../messages.js";
import { Refusal, read, write } from "../server.js";
import { perStudy, session } from "../session.js";
import { askNote, askThemes } from "./remarks.js";
import { startCutting } from "./text.js";

const remembered = perStudy(() => ({ trail: /** @type {number[]} */ ([]), copies: false }));

export class Controller {
  /** @type {CodedText | null} */
  text = null;
  index = 0;
  /** @type {import("./text.js").Cutting | null} */
  cutting = null;
  /** The span that was labelled last. @type {Span | null} */
  last = null;
  /** A note that could not be saved. @type {{place: string, note: string} | null} */
  draft = null;
  memory = remembered();

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  get span() {
    return this.text?.spans[this.index];
  }

  get queue() {
    return { order: session.order || session.summary.order, scope: session.scope };
  }

  /** @param {Span} span */
  isDue(span) {
    return session.scope === "aside" ? span.aside : !span.checked && !span.aside;
  }

  /** @param {CodedText | null} text @param {number} [start] of the span to stand on */
  show(text, start) {
    this.text = text;
    const wanted = text?.spans.findIndex((span) =>
      start === undefined ? this.isDue(span) : start < span.end,
    );
    this.select(Math.max(0, wanted ?? 0));
  }

  /** @param {number} index */
  select(index) {
    [this.index, this.cutting] = [index, null];
    session.place =
      this.text && this.span ? { record: this.text.record, start: this.span.start } : null;
    this.draw();
  }

  /** Without a place, or with one that is gone, the first text of the queue.
   * @param {{record: number, start: number} | null} place
   */
  async open(place) {
    try {
      this.show((await read("/text", { ...this.queue, record: place?.record })).text, place?.start);
    } catch (error) {
      if (!(place && error instanceof Refusal && error.code === "record_missing")) throw error;
      await this.open(null);
    }
  }

  /** A text that came with no label at all gets the model's, if they are for the same cuts. */
  async awaitSuggestions() {
    const shown = this.text;
    if (!shown || session.status.blind || this.cutting) return;
    if (shown.spans.some((span) => span.label)) return;
    const { text } = await read("/text", { ...this.queue, record: shown.record });
    /** @param {CodedText} each */
    const cuts = (each) => `${each.spans.map((span) => [span.start, span.checked])}`;
    if (text.seen !== shown.seen && cuts(text) === cuts(shown)) this.show(text, this.span?.start);
  }

  /** Back goes the way she came. @param {1 | -1} step */
  async turn(step) {
    const visited = step < 0 ? this.memory.trail.pop() : undefined;
    if (visited !== undefined) return this.open({ record: visited, start: 0 });
    const { text } = await read("/text", { ...this.queue, record: this.text?.record, step });
    if (!text) return toast(t("There are no more texts this way."));
    if (step > 0 && this.text) this.memory.trail.push(this.text.record);
    this.show(text);
  }

  /** @param {1 | -1} step */
  async step(step) {
    if (this.text?.spans[this.index + step]) return this.select(this.index + step);
    const before = this.text;
    await this.turn(step);
    if (step < 0 && this.text && this.text !== before) this.select(this.text.spans.length - 1);
  }

  /** @param {Decision} decision */
  async decide(decision) {
    if (!this.text) return;
    const { record, seen } = this.text;
    const index = decision.span ?? this.index;
    const made = { span: index, ...decision, copies: this.memory.copies };
    /** @type {{text: CodedText, next: CodedText | null}} */
    const { text, next } = await write("/decide", {
      ...this.queue,
      record,
      seen,
      decision: made,
    }).catch(async (error) => {
      if (error.code === "changed_elsewhere" || error.code === "record_missing")
        await this.open(session.place);
      throw error;
    });
    const wasDue = this.text.spans.some((span) => this.isDue(span));
    this.text = text;
    const span = text.spans[index];
    const labelled = decision.kind === "label" || decision.kind === "accept_text";
    if (labelled) this.last = span;
    if (!labelled && !(decision.kind === "aside" && span.aside)) return this.select(index);

    const due = text.spans.flatMap((each, at) => (at !== index && this.isDue(each) ? [at] : []));
    const rereading = !wasDue && decision.kind === "label" && index + 1 < text.spans.length;
    const following = rereading ? index + 1 : (due.find((at) => at > index) ?? due[0]);
    if (following !== undefined) return this.select(following);
    this.memory.trail.push(record);
    this.show(next ?? (await read("/text", { ...this.queue, record, step: 1 })).text);
  }

  /** @param {number} rank from 0 */
  async takeSuggestion(rank) {
    const label = this.span?.suggestions[rank]?.label;
    if (label) await this.decide({ kind: "label", label });
  }

  /** The last span joins the one before it. */
  async join() {
    const count = this.text?.spans.length ?? 0;
    await this.decide({ kind: "join", span: Math.max(0, Math.min(this.index, count - 2)) });
  }

  /** @param {"split" | "move"} kind */
  startCutting(kind) {
    if (!this.text) return;
    this.cutting =
      this.cutting?.kind === kind
        ? null
        : (startCutting(kind, this.text.spans, this.index) ?? this.noCut());
    this.draw();
  }

  noCut() {
    toast(t("There is no cut to make or move here."));
    return null;
  }

  /** @param {number} [at] or else at the cursor */
  async cut(at) {
    const { kind, first, words, cursor } = this.cutting ?? {
      kind: "split",
      first: this.index,
      words: [],
      cursor: 0,
    };
    await this.decide({ kind, span: first, at: at ?? words[cursor].at });
  }

  async editNote() {
    if (!this.span) return;
    const place = JSON.stringify(session.place);
    const note = await askNote(
      this.span,
      this.draft?.place === place ? this.draft.note : this.span.note,
    );
    if (note === null) return;
    this.draft = { place, note };
    await this.decide({ kind: "note", note });
    this.draft = null;
  }

  async editThemes() {
    const themes = this.span && (await askThemes(this.span));
    if (themes) await this.decide({ kind: "themes", themes });
  }

  toggleCopies() {
    this.memory.copies = !this.memory.copies;
    this.draw();
  }
}

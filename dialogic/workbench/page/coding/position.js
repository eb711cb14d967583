/** Which text and span the coder is on, and the ways to another. It draws nothing itself. */

import { t } from "../language.js";
import { toast } from "../messages.js";
import { notePlaceSoon } from "../place.js";
import { Refusal, read, saving } from "../server.js";
import { perStudy, session } from "../session.js";
import { outbox, settled } from "./outbox.js";

const END = Number.MAX_SAFE_INTEGER; // an offset past any text
const REMEMBERED_TURNS = 8;
const remembered = perStudy(() => ({
  /** The texts that she left, and those that she has come back from. */
  trail: /** @type {Place[]} */ ([]),
  onward: /** @type {Place[]} */ ([]),
  copies: false,
}));

export class Position {
  /** @type {CodedText | null} */
  text = null;
  /** Of the span, among those that were sent: a long text comes in parts. */
  index = 0;
  /** Whether the queue brought her to this text, and she did not pick it. */
  served = false;
  /** The next texts to check, held ready. @type {CodedText[]} */
  ahead = [];
  /** The texts just left, which the server may have described before her decisions arrived.
   * @type {CodedText[]}
   */
  left = [];
  /** @type {import("./text.js").Cutting | null} */
  cutting = null;
  memory = remembered();

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  get span() {
    return this.text?.spans[this.index];
  }

  get queue() {
    const order = session.order || session.summary.order;
    return { order, scope: session.scope, served: this.served };
  }

  /** Resolves once her decisions are on the disk. */
  settled() {
    return settled();
  }

  /** @param {Span} span */
  isDue(span) {
    const { order, scope, served } = this.queue;
    // What was accepted in bulk counts in a sample only once it is read.
    const sampled = served && (order === "random" || scope === "audit");
    return scope === "aside"
      ? span.aside
      : !span.aside && (!span.checked || (span.bulk && sampled));
  }

  /** @param {CodedText | null} text @param {number} [start] of the span to stand on */
  show(text, start) {
    this.text = text;
    const spans = text?.spans ?? [];
    const found = spans.findIndex((span) =>
      start === undefined ? this.isDue(span) : start < span.end,
    );
    this.select(found < 0 && start ? spans.length - 1 : Math.max(0, found));
  }

  /** @param {number} index */
  select(index) {
    [this.index, this.cutting] = [index, null];
    const { text, span, served } = this;
    session.place = text && span ? { record: text.record, start: span.start, served } : null;
    notePlaceSoon();
    this.draw();
  }

  /** As `select`, but the last span of a part brings the next part. @param {number} index */
  goTo(index) {
    const { text } = this;
    const atEdge = text && index === text.spans.length - 1 && text.first + index < text.total - 1;
    return atEdge ? this.reload(text.spans[index].start) : this.select(index);
  }

  /** @param {{record?: number, step?: number | "due", start?: number}} wanted
   * @returns {Promise<CodedText | null>}
   */
  async fetch(wanted) {
    await settled();
    const { text, ahead } = await read("/text", { ...this.queue, ...wanted });
    if (text) [this.ahead, this.left] = [ahead, []];
    return text;
  }

  /** Without a place, or with one that is gone, the first text of the queue.
   * @param {Place | null} place
   */
  async open(place) {
    const [held] = saving.held ? outbox.waiting : [];
    if (held?.study === session.study) return this.show(held.text, held.span.start);
    try {
      const text = await this.fetch({ record: place?.record, start: place?.start });
      this.served = place ? Boolean(place.served) : true;
      this.show(text, place?.start);
    } catch (error) {
      if (!(place && error instanceof Refusal && error.code === "record_missing")) throw error;
      await this.open(null);
    }
  }

  /** Fetches this text again. @param {number} [start] of the span to stand on */
  reload(start = this.span?.start ?? 0) {
    return this.open(session.place && { ...session.place, start });
  }

  /** Goes to a text of her own choice. @param {number} record */
  async pick(record) {
    this.leave();
    await this.open({ record, start: 0 });
  }

  /** A text that came with no label at all gets the model's, unless she has cut it otherwise. */
  async awaitSuggestions() {
    const shown = this.text;
    if (!shown || session.status.blind || this.cutting || outbox.waiting.length) return;
    if (shown.spans.some((span) => span.label)) return;
    const text = await this.fetch({ record: shown.record, start: this.span?.start });
    /** @param {CodedText} each */
    const cuts = (each) => `${each.spans.map((span) => [span.start, span.checked])}`;
    const fits = text && (cuts(text) === cuts(shown) || shown.total === 1);
    if (fits && text.seen !== shown.seen) this.show(text, this.span?.start);
  }

  /** The previous or next span, in this text or its neighbour. @param {1 | -1} step */
  step(step) {
    const { text, span } = this;
    if (!text || !span) return;
    if (text.spans[this.index + step]) return this.goTo(this.index + step);
    const wanted = text.first + this.index + step;
    if (wanted < 0 || wanted >= text.total) return this.turn(step, step < 0 ? END : 0);
    return this.reload(step < 0 ? (text.earlier ?? 0) : span.end);
  }

  /** An interview goes turn by turn. A survey goes the way she came, and then as in the file.
   * @param {1 | -1} step @param {number} [start]
   */
  async turn(step, start = 0) {
    if (!(await this.turned(step, start))) toast(t("There are no more texts this way."));
  }

  /** @param {1 | -1} step @param {number} start */
  async turned(step, start) {
    const [here, { trail, onward }] = [session.place, this.memory];
    if (!here) return false;
    const [to, from] = step < 0 ? [trail, onward] : [onward, trail];
    const visited = this.text?.talk ? undefined : to.pop();
    if (visited) await this.open({ ...visited, start });
    else {
      const text = await this.fetch({ record: here.record, step, start });
      if (!text) return false;
      this.served = false;
      this.show(text, start);
    }
    from.push(here);
    return true;
  }

  /** Leaves this text as it is, for the next one to check. */
  async skip() {
    const text = await this.fetch({ record: this.text?.record, step: "due" });
    if (text) this.serve(text);
    else toast(t("No other text is left to check."));
  }

  /** After a decision: the next span to check, here or in the next text.
   * @param {boolean} rereading nothing in this text was left to check even before
   */
  advance(rereading) {
    const { text, index } = this;
    if (!text) return;
    if (rereading && text.first + index + 1 < text.total) return this.step(1);
    const due = text.spans.flatMap((each, at) => (at !== index && this.isDue(each) ? [at] : []));
    const later = due.find((at) => at > index);
    if (later !== undefined) return this.goTo(later);
    if (text.due_outside !== null) return this.reload(text.due_outside);
    if (due.length) return this.goTo(due[0]);
    if (rereading && text.talk) return this.turned(1, 0).then((did) => did || this.finish());
    return this.finish();
  }

  finish() {
    const ready = this.ahead.shift();
    return ready ? this.serve(ready) : this.fetchNext();
  }

  async fetchNext() {
    await settled();
    const record = this.text?.record;
    this.serve(this.ahead.shift() ?? (await this.fetch({ record, step: "due" })));
  }

  /** @param {CodedText | null} text */
  serve(text) {
    this.leave();
    if (this.text) this.left = [this.text, ...this.left].slice(0, REMEMBERED_TURNS);
    this.served = true;
    this.show(text);
  }

  leave() {
    if (session.place) this.memory.trail.push(session.place);
    this.memory.onward = [];
  }

  /** Takes the server's latest word on what follows the text `after`.
   * @param {CodedText[]} ahead @param {number} [after]
   */
  expect(ahead, after) {
    const here = ahead.findIndex((each) => each.record === this.text?.record);
    const known = here >= 0 || after === this.text?.record;
    const unsaved = new Set(outbox.waiting.map((letter) => letter.text.record));
    this.ahead = known ? ahead.slice(here + 1).filter((each) => !unsaved.has(each.record)) : [];
  }
}

/**
 * Decisions on their way to the disk. The screen moves on, and these are sent one by one.
 *
 * If the disk or the server fails, they are held and sent again. If the server refuses one, as
 * when another window has changed its text, it is kept for her to look at.
 */

import { call, Refusal, saving, showSaving } from "../server.js";
import { session } from "../session.js";

/**
 * @typedef {object} Letter
 * @property {string} study
 * @property {string} coder
 * @property {CodedText} text the object on screen, which a reply brings up to date
 * @property {Span} span as she meant it to be
 * @property {Decision} decision
 * @property {Span[] | null} expected the text's spans afterwards, where the page can tell
 * @property {{order: string, scope: string, served: boolean}} queue
 */
/**
 * @typedef {object} Listener
 * @property {() => number | undefined} showing the text on screen
 * @property {(letter: Letter, ahead: CodedText[], after?: number) => void} saved
 * @property {(letter: Letter, current: CodedText | null) => void} failed
 */

const PASSING = ["gone", "study_not_saved", "study_busy", "study_damaged", "disk_full"];

export const outbox = {
  waiting: /** @type {Letter[]} */ ([]),
  refused: /** @type {(Letter & {cause: string})[]} */ ([]),
  listener: /** @type {Listener | null} */ (null),
};
/** @type {Promise<void> | null} */
let sending = null;

/** @param {Omit<Letter, "study" | "coder">} letter */
export function post(letter) {
  outbox.waiting.push({ ...letter, study: session.study, coder: session.coder });
  count();
  trySending();
}

/** Resolves once all is on the disk, and is rejected if something is not. */
export async function settled() {
  if (outbox.waiting.length) sending ??= sendAll();
  await sending;
}

/** For where a failure needs no answer: the alarm and the list of unsaved decisions tell it. */
export function trySending() {
  return settled().catch((error) => (error instanceof Refusal ? null : Promise.reject(error)));
}

/** Gives up a refused decision or, with none named, all those that are held.
 * @param {Letter} [letter]
 */
export async function discard(letter) {
  if (letter) outbox.refused = outbox.refused.filter((each) => each !== letter);
  else {
    await sending?.catch(() => {});
    [outbox.waiting, saving.held] = [[], ""];
  }
  count();
}

function count() {
  [saving.unsent, saving.refused] = [outbox.waiting.length, outbox.refused.length];
  showSaving();
}

async function sendAll() {
  /** @type {Refusal | null} */
  let refusal = null;
  try {
    while (outbox.waiting.length) refusal = (await send(outbox.waiting[0])) ?? refusal;
  } catch (error) {
    if (error instanceof Refusal) hold(error);
    throw error;
  } finally {
    sending = null;
  }
  if (refusal) throw refusal;
}

/** @param {Refusal} error */
function hold(error) {
  const [letter, known] = [outbox.waiting[0], saving.held];
  saving.held = error.message;
  count();
  if (!known && letter.study === session.study) outbox.listener?.failed(letter, letter.text);
}

/** @param {Letter} letter @param {string} path @param {object} body */
function ask({ study, coder, text, queue }, path, body) {
  const place = { ...queue, record: text.record, first: text.first };
  const headers = { "X-Coder": encodeURIComponent(coder) };
  return call(`/studies/${study}${path}`, { ...place, ...body }, { headers });
}

/** @param {unknown} error @returns {Refusal} unless trying again later may help */
function lasting(error) {
  if (error instanceof Refusal && !PASSING.includes(error.code)) return error;
  throw error;
}

/** @param {Letter} letter @returns {Promise<Refusal | void>} */
async function send(letter) {
  const { text, decision } = letter;
  const showing = letter.study === session.study ? outbox.listener?.showing() : undefined;
  const reply = await ask(letter, "/decide", { seen: text.seen, decision, showing }).catch(lasting);
  if (!(reply instanceof Refusal)) return arrived(letter, reply, showing ?? text.record);
  const current = await ask(letter, "/text", {}).catch(lasting);
  // It may have been saved after all, by a server that stopped before it could say so.
  if (reply.code === "changed_elsewhere" && alike(current.text?.spans, letter.expected))
    return arrived(letter, current, text.record);
  const lost = outbox.waiting.filter((each) => each.text === text);
  outbox.waiting = outbox.waiting.filter((each) => each.text !== text);
  outbox.refused.push(...lost.map((each) => ({ ...each, cause: reply.message })));
  saving.held = "";
  count();
  if (letter.study === session.study) outbox.listener?.failed(letter, current.text ?? null);
  return reply;
}

/** @param {Letter} letter @param {{text: CodedText, ahead: CodedText[]}} reply @param {number} after */
function arrived(letter, reply, after) {
  outbox.waiting.shift();
  const { text } = letter;
  if (outbox.waiting.some((each) => each.text === text)) text.seen = reply.text.seen;
  else Object.assign(text, reply.text, { talk: text.talk });
  saving.held = "";
  count();
  if (letter.study === session.study) outbox.listener?.saved(letter, reply.ahead, after);
}

/** @param {Span[] | undefined} stored @param {Span[] | null} expected */
function alike(stored, expected) {
  /** @param {Span} span */
  const hers = ({ start, end, checked, label, aside, starred, note, themes }) =>
    JSON.stringify([start, end, checked && label, aside, starred, note, themes]);
  return Boolean(stored && expected && `${stored.map(hers)}` === `${expected.map(hers)}`);
}

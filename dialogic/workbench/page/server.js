/** Every request, and whether decisions are being saved. */

import { language, t } from "./language.js";
import { alarm, clearComplaint } from "./messages.js";
import { events, session } from "./session.js";

const SLOW_MILLISECONDS = 150;

export class Refusal extends Error {
  /** @param {string} message @param {string} code */
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

export const saving = {
  /** Writes that the page waits for. */
  pending: 0,
  /** Decisions that the page has moved on from, and that are not on the disk yet. */
  unsent: 0,
  /** Decisions that the server would not take, and that she has yet to look at. */
  refused: 0,
  /** Why the server cannot be reached. It ends with any reply. */
  gone: "",
  /** Why the unsent decisions cannot be saved for now. */
  held: "",
};
let [sent, newest] = [0, 0];

export function showSaving() {
  alarm(saving.gone || saving.held || null);
  events.dispatchEvent(new Event("status"));
}

/** @param {number} [status] of a reply that was not ours. A server started anew gives 403 */
function gone(status) {
  saving.gone =
    status === 403
      ? t(
          "Dialogic was started again. Open the address that it printed, in another tab, and this one will go on.",
        )
      : t(
          "Dialogic does not answer. Leave this tab open and start it again: go on here, or in the tab that it opens. All that was shown as saved is safe.",
        );
  showSaving();
  return new Refusal(saving.gone, "gone");
}

/** @param {string} path @param {RequestInit} options */
async function send(path, options) {
  const headers = { "X-Language": language, "X-Coder": encodeURIComponent(session.coder) };
  const response = await fetch(`/api${path}`, {
    ...options,
    headers: { ...headers, ...options.headers },
  }).catch(() => null);
  const ours = response?.ok || response?.headers.get("content-type") === "application/json";
  if (!response || !ours) throw gone(response?.status);
  if (saving.gone) {
    saving.gone = "";
    showSaving();
  }
  if (response.ok) return response;
  const { message, code } = await response.json();
  throw new Refusal(message, code);
}

/** @param {unknown} body @param {RequestInit} more */
function asJson(body, more = {}) {
  const headers = { "Content-Type": "application/json", ...more.headers };
  return body === undefined
    ? more
    : { ...more, method: "POST", headers, body: JSON.stringify(body) };
}

/**
 * A GET, or with a body a POST.
 * @param {string} path @param {unknown} [body] @param {RequestInit} [more]
 */
export async function call(path, body, more) {
  const [study, ticket] = [session.study, ++sent];
  const reply = await (await send(path, asJson(body, more)))
    .json()
    .catch(() => Promise.reject(gone()));
  if (reply?.status && study === session.study && path.includes(study) && ticket > newest) {
    [session.status, newest] = [reply.status, ticket];
    events.dispatchEvent(new Event("status"));
  }
  return reply;
}

/** About the open study. @param {string} path @param {unknown} [body] */
export function read(path, body) {
  return call(`/studies/${session.study}${path}`, body);
}

/** The reply means that it is on the disk. @param {string} path @param {unknown} body */
export async function write(path, body = {}) {
  saving.pending += 1;
  // A quick save is not announced: drawing that would delay its result by a frame.
  const slow = setTimeout(() => events.dispatchEvent(new Event("status")), SLOW_MILLISECONDS);
  try {
    const reply = await read(path, body);
    clearComplaint();
    return reply;
  } finally {
    clearTimeout(slow);
    saving.pending -= 1;
    events.dispatchEvent(new Event("status"));
  }
}

/** @param {File} file @returns {Promise<string>} its key on the server */
export async function upload(file) {
  const limit = session.start.limit / 1e6;
  if (file.size > session.start.limit) {
    const message = t('"{file}" is over the limit of {limit:,} MB. Split it into several files.', {
      file: file.name,
      limit,
    });
    throw new Refusal(message, "upload_too_large");
  }
  const body = await file.arrayBuffer().catch(() => {
    const message = t('"{file}" cannot be read. If it is a folder, choose the files in it.', {
      file: file.name,
    });
    throw new Refusal(message, "upload_unreadable");
  });
  const headers = { "X-Name": encodeURIComponent(file.name) };
  return (await (await send("/uploads", { method: "POST", headers, body })).json()).upload;
}

/** @param {string} key */
export function discard(key) {
  return send(`/uploads/${key}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

/** @param {unknown} asked @param {string} name without a suffix */
export async function download(asked, name) {
  const response = await send(`/studies/${session.study}/download`, asJson(asked));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name + response.headers.get("X-Suffix");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** Every request, and whether decisions are being saved. */

import { language, t } from "./language.js";
import { alarm } from "./messages.js";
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
  pending: 0,
  /** "gone" ends with any reply, and "disk" only with a write that works. */
  trouble: /** @type {"gone" | "disk" | null} */ (null),
};
let diskMessage = "";
let [sent, newest] = [0, 0];

/** @param {"gone" | "disk" | null} trouble @param {string | null} cause */
function setTrouble(trouble, cause) {
  saving.trouble = trouble;
  alarm(cause);
  events.dispatchEvent(new Event("status"));
}

function gone() {
  const message = t(
    "Dialogic does not answer: start it again. All that was shown as saved is safe.",
  );
  setTrouble("gone", message);
  return new Refusal(message, "gone");
}

/** @param {string} path @param {RequestInit} options */
async function send(path, options) {
  const headers = { "X-Language": language, "X-Coder": encodeURIComponent(session.coder) };
  const response = await fetch(`/api${path}`, {
    ...options,
    headers: { ...headers, ...options.headers },
  }).catch(() => null);
  const ours = response?.ok || response?.headers.get("content-type") === "application/json";
  if (!response || !ours) throw gone();
  if (saving.trouble === "gone") setTrouble(diskMessage ? "disk" : null, diskMessage || null);
  if (response.ok) return response;
  const { message, code } = await response.json();
  if (code === "study_not_saved" || code === "study_busy" || code === "study_damaged") {
    if (path.startsWith("/studies/")) {
      diskMessage = message;
      setTrouble("disk", message);
    }
  }
  throw new Refusal(message, code);
}

/** @param {unknown} body */
function asJson(body) {
  const headers = { "Content-Type": "application/json" };
  return body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
}

/**
 * A GET, or with a body a POST.
 * @param {string} path @param {unknown} [body]
 */
export async function call(path, body) {
  const [study, ticket] = [session.study, ++sent];
  const reply = await (await send(path, asJson(body))).json().catch(() => Promise.reject(gone()));
  if (reply.status && study === session.study && ticket > newest) {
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
    [saving.trouble, diskMessage] = [null, ""];
    alarm(null);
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

/** What a decision will do to the spans, so that the screen need not wait. See study/coding.py. */

import { t } from "../language.js";
import { Refusal } from "../server.js";
import { session } from "../session.js";

/**
 * Each span that it changes is marked `unsaved`, until the server's version takes its place.
 * @param {Span[]} spans @param {number} index @param {Decision} decision
 * @returns {Span[] | null} nothing where only the server can tell, as for new cuts
 */
export function foresee(spans, index, decision) {
  if (decision.kind === "accept_text")
    return spans.map((span) =>
      (span.checked && !span.bulk) || span.aside ? span : changed(span, check(span)),
    );
  const change = changeTo(spans[index], decision);
  return change && spans.map((span, at) => (at === index ? changed(span, change) : span));
}

/** @param {Span} span @param {Partial<Span>} change @returns {Span} */
function changed(span, change) {
  return { ...span, ...change, unsaved: true };
}

/** @param {Span} span @param {Decision} decision @returns {Partial<Span> | null} */
function changeTo(span, { kind, label, note = "", themes = [] }) {
  switch (kind) {
    case "label":
      return check(span, label);
    case "uncheck":
      return { checked: false, bulk: false, coder: "", label: span.suggestions[0]?.label ?? null };
    case "aside":
      return { aside: !span.aside };
    case "starred":
      return { starred: !span.starred };
    case "note":
      return { note: note.trim() };
    case "themes":
      return { themes: [...new Set(themes.map((theme) => theme.trim()).filter(Boolean))] };
    default:
      return null;
  }
}

/** @param {Span} span @param {string | null} label @returns {Partial<Span>} */
function check(span, label = span.label) {
  if (label) return { label, checked: true, coder: session.coder, bulk: false, aside: false };
  const message = t("There is no suggestion to accept here. Type a repertoire's name.");
  throw new Refusal(message, "span_unlabelled");
}

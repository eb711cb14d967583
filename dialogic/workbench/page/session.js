/** What this tab knows. It lives in memory: see place.js for what outlasts a reload. */

export const session = {
  coder: "",
  /** The study has just come from someone else, perhaps for her to code blind. */
  received: false,
  /** The open study's id, or nothing on the start page. */
  study: "",
  start: /** @type {Start} */ ({}),
  summary: /** @type {Summary} */ ({}),
  status: /** @type {Status} */ ({}),
  /** The text and span that the coding screen shows, or should show next. */
  place: /** @type {Place | null} */ (null),
  scope: "all",
  order: "",
};

/**
 * "status" when that changes, "redraw" when the whole screen must be drawn again, "dialog" when
 * one opens, and "interrupted" when a step has failed.
 */
export const events = new EventTarget();

export function redraw() {
  events.dispatchEvent(new Event("redraw"));
}

/** @param {string} screen @param {string} study */
export function go(screen, study = session.study) {
  const hash = `#/${study}/${screen}`;
  if (location.hash === hash) redraw();
  else location.hash = hash;
}

/** @param {number} record @param {number} start */
export function goToSpan(record, start) {
  session.place = { record, start };
  go("code");
}

/** The states that outlast a reload, by their names.
 * @type {{study: string, states: Record<string, object>}}
 */
let kept = { study: "", states: {} };

export function keptStates() {
  return JSON.stringify(kept);
}

/** @param {string} json as `keptStates` gave it */
export function restoreStates(json) {
  kept = JSON.parse(json);
}

/**
 * State that outlasts a change of screen or language, and not one of study.
 * @template {object} State
 * @param {() => State} fresh
 * @param {string} [name] with one it outlasts a reload too, and must be plain JSON
 * @returns {() => State}
 */
export function perStudy(fresh, name) {
  let study = "";
  let state = fresh();
  return () => {
    if (kept.study !== session.study) kept = { study: session.study, states: {} };
    if (study !== session.study)
      [study, state] = [session.study, { ...fresh(), ...(name && kept.states[name]) }];
    if (name) kept.states[name] = state;
    return state;
  };
}

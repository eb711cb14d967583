/** What this tab knows. It lives in memory alone: the browser stores nothing. */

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
  place: /** @type {{record: number, start: number} | null} */ (null),
  scope: "all",
  order: "",
};

/** "status" when that changes, and "redraw" when the whole screen must be drawn again. */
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

/**
 * State that outlasts a change of screen or language, and not one of study.
 * @template State
 * @param {() => State} fresh
 * @returns {() => State}
 */
export function perStudy(fresh) {
  let study = "";
  let state = fresh();
  return () => {
    if (study !== session.study) [study, state] = [session.study, fresh()];
    return state;
  };
}

/**
 * Brings her back to the same place after a reload, or Back.
 *
 * The browser's history gets numbers alone. Filters hold her words, so the server keeps those.
 */

import { call } from "./server.js";
import { keptStates, restoreStates, session } from "./session.js";

const PAUSE_MILLISECONDS = 150; // Safari refuses more than 100 changes of history in 10 seconds

/** @type {string} */
const tab = history.state?.tab ?? crypto.randomUUID();
let [address, noted, sent] = ["", "", ""];
let timer = 0;

/** After a reload, fetches what the screens remembered. */
export async function recallStates() {
  if (!history.state?.tab) return;
  const { state } = await call(`/tabs/${tab}`);
  if (state) restoreStates(state);
}

/** On coming to an entry of the history, takes up the text and the order that it had.
 * @param {string} screen
 */
export function arrive(screen) {
  if (address === location.hash) return;
  [address, noted] = [location.hash, ""];
  if (screen === "code" && history.state?.coding) Object.assign(session, history.state.coding);
}

export function notePlaceSoon() {
  if (timer) return;
  timer = setTimeout(() => {
    timer = 0;
    notePlace();
  }, PAUSE_MILLISECONDS);
}

function notePlace() {
  if (address !== location.hash) return;
  const { place, scope, order } = session;
  const entry = { tab, coding: { place, scope, order } };
  if (noted !== JSON.stringify(entry)) history.replaceState(entry, "");
  noted = JSON.stringify(entry);
  const state = keptStates();
  if (state === sent || !session.study) return;
  sent = state;
  call(`/tabs/${tab}`, { state }, { keepalive: true }).catch(() => {
    sent = "";
  });
}

addEventListener("beforeunload", notePlace);
addEventListener("click", notePlace, { capture: true }); // before a link leaves this entry
for (const name of ["click", "change"]) addEventListener(name, notePlaceSoon);

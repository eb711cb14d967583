/** Chooses the screen, and passes it keys and news. */

import { codingScreen } from "./coding/screen.js";
import { byId, fill, h } from "./dom.js";
import { drawFrame, drawStatus, reverse, setReversed } from "./frame.js";
import { setLanguage, t } from "./language.js";
import { notes, toast, wording } from "./messages.js";
import { showKeys } from "./parts/help.js";
import { listScreen } from "./screens/list.js";
import { nameScreen } from "./screens/name.js";
import { resultsScreen } from "./screens/results.js";
import { startScreen } from "./screens/start.js";
import { studyScreen } from "./screens/study.js";
import { teamScreen } from "./screens/team.js";
import { call, Refusal, read, saving } from "./server.js";
import { events, session } from "./session.js";

const POLL_MILLISECONDS = 1500;
const WAITING_MILLISECONDS = 300;
/** @type {Record<string, () => Promise<View>>} */
const SCREENS = {
  code: codingScreen,
  list: listScreen,
  team: teamScreen,
  results: resultsScreen,
  study: studyScreen,
};

/** @type {View | null} */
let view = null;
let drawings = 0;
let blind = false;

async function draw() {
  const drawing = ++drawings;
  let [, study = "", screen = "code"] = location.hash.split("/");
  if (study !== session.study)
    Object.assign(session, { study, place: null, scope: "all", order: "" });
  view = null;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  /** @type {View} */
  let next;
  try {
    if (study) {
      session.summary = await read("");
      blind = Boolean(session.status.blind);
      if (blind || !Object.hasOwn(SCREENS, screen)) screen = "code";
    }
    drawFrame(screen);
    next = await (study ? (isStranger() ? nameScreen : SCREENS[screen]) : startScreen)();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const home = h("a", { href: "#/" }, t("Back to the start page"));
    next = {
      element: h("div", "page", h("h1", {}, "Dialogic"), notes([error.message], "problem"), home),
    };
  }
  if (drawing !== drawings) return;
  view = next;
  fill(byId("screen"), view.element).scrollTop = 0;
  setReversed(view.reversed ?? draw);
  view.shown?.();
}

/** No label is shown before it is known that she is not the one who should code blind. */
function isStranger() {
  const { coder, received, summary } = session;
  return !coder || (received && !blind && summary.blind_coders.length > 0);
}

async function poll() {
  try {
    if (view && session.study && !saving.pending) {
      await read("/status", { suggestions: view.suggestions?.() });
      if (view && Boolean(session.status.blind) !== blind) await draw();
      view?.polled?.();
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  } finally {
    setTimeout(poll, view?.waiting?.() ? WAITING_MILLISECONDS : POLL_MILLISECONDS);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (target.matches("textarea, select, input:not([type=checkbox], #finder)")) return;
  const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (session.study && (letter === "z" || letter === "y")) {
    event.preventDefault();
    reverse(letter === "y" || event.shiftKey);
  } else if (event.key === "?") {
    event.preventDefault();
    showKeys();
  } else if (!letter && !event.altKey) {
    view?.key?.(event);
  }
}

addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
addEventListener("beforeunload", (event) => saving.pending && event.preventDefault());
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(wording(event.reason));
});
// A file dropped beside the box would replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
events.addEventListener("redraw", draw);
events.addEventListener("status", drawStatus);

session.start = await call("/start");
session.coder = session.start.coder;
setLanguage(session.start.language);
const first = session.start.first ? `#/${session.start.first}/code` : "#/";
history.replaceState(null, "", `/${location.hash || first}`); // without the token
poll();
await draw();

/** Chooses the screen, and passes it keys and news. */

import { trySending } from "./coding/outbox.js";
import { codingScreen } from "./coding/screen.js";
import { byId, fill, h } from "./dom.js";
import { drawFrame, drawStatus, reverse, setReversed } from "./frame.js";
import { setLanguage, t } from "./language.js";
import { complain, notes, wording } from "./messages.js";
import { showKeys } from "./parts/help.js";
import { arrive, notePlaceSoon, recallStates } from "./place.js";
import { nameScreen } from "./screens/name.js";
import { call, Refusal, read, saving } from "./server.js";
import { events, session } from "./session.js";
import { inTurn, interrupt } from "./turns.js";

const FIELDS = "textarea, select, input:not([type=checkbox], #finder)";
const POLL_MILLISECONDS = 1500;
const LOAD_MILLISECONDS = 300;
const WAITING_MILLISECONDS = 300;
/** @typedef {() => Promise<() => Promise<View>>} Loader */
/** The others load only once the first screen is drawn. @type {Record<string, Loader>} */
const SCREENS = {
  code: async () => codingScreen,
  list: async () => (await import("./screens/list.js")).listScreen,
  themes: async () => (await import("./screens/themes.js")).themesScreen,
  team: async () => (await import("./screens/team.js")).teamScreen,
  results: async () => (await import("./screens/results.js")).resultsScreen,
  study: async () => (await import("./screens/study.js")).studyScreen,
};
const start = async () => (await import("./screens/start.js")).startScreen;

/** @type {View | null} */
let view = null;
let drawings = 0;
/** Ends the listeners of the screen that is shown. */
let showing = new AbortController();
let blind = false;
/** A key came between two screens, so that what follows it may be half a word. */
let missed = false;

async function draw() {
  const drawing = ++drawings;
  let [, study = "", screen = "code"] = location.hash.split("/");
  if (study !== session.study)
    Object.assign(session, { study, place: null, scope: "all", order: "" });
  arrive(screen);
  view = null;
  showing.abort();
  showing = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  /** @type {View} */
  let next;
  try {
    await trySending();
    if (study) {
      session.summary = await read("");
      blind = Boolean(session.status.blind);
      if (blind || !Object.hasOwn(SCREENS, screen)) screen = "code";
    }
    drawFrame(screen);
    const make = study && isStranger() ? nameScreen : await loaded(study ? SCREENS[screen] : start);
    next = await make();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const home = h("a", { href: "#/" }, t("Back to the start page"));
    next = {
      element: h("div", "page", h("h1", {}, "Dialogic"), notes([error.message], "problem"), home),
      polled: error.code === "gone" ? draw : undefined,
    };
  }
  if (drawing !== drawings) return;
  view = next;
  fill(byId("screen"), view.element).scrollTop = 0;
  setReversed(view.reversed ?? draw);
  view.shown?.(showing.signal);
  if (missed) interrupt();
  missed = false;
  notePlaceSoon();
}

/** @param {Loader} load */
function loaded(load) {
  return load().catch((error) => {
    if (!(error instanceof TypeError)) throw error; // which is how a failed fetch is told
    throw new Refusal(t("Part of the page did not load. Reload it."), "not_loaded");
  });
}

/** No label is shown before it is known that she is not the one who should code blind. */
function isStranger() {
  const { coder, received, summary } = session;
  return !coder || (received && !blind && summary.blind_coders.length > 0);
}

async function poll() {
  try {
    if (saving.held) await trySending();
    if (view && session.study && !saving.pending && !saving.unsent) {
      await read("/status", { suggestions: view.suggestions?.() });
      if (view && Boolean(session.status.blind) !== blind) await draw();
      view?.polled?.();
      notePlaceSoon();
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
  if (event.isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  // A dialog that has just closed may still have the focus.
  const inField = target.matches(FIELDS) && !target.closest("dialog");
  const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (letter === "z" || (letter === "y" && event.ctrlKey)) {
    if (!session.study || (inField && !target.matches("select, .filters *"))) return;
    event.preventDefault();
    reverse(letter === "y" || event.shiftKey);
  } else if (letter || (inField && !view?.takes?.(event))) {
    return;
  } else if (event.key === "?") {
    event.preventDefault();
    inTurn(showKeys, event);
  } else if (!event.altKey || event.ctrlKey) {
    // Windows reports AltGr as Ctrl and Alt.
    if (view) view.key?.(event);
    else missed ||= event.key.length === 1;
  }
}

/** After a click on a button, Enter must not press it again. @param {MouseEvent} event */
function onClick(event) {
  const pressed = /** @type {HTMLElement} */ (event.target).closest("button, .tick, a");
  if (event.detail > 0 && pressed && !document.querySelector("dialog[open]")) view?.refocus?.();
}

/** A double click is one decision, on any screen. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  const deciding = "#screen :is(button:not(.repeats), .open)";
  const pressed = /** @type {HTMLElement} */ (event.target).closest(deciding);
  if (event.detail > 1 && pressed) event.stopPropagation();
}

/** Paper has no way to open a folded table. */
function unfoldForPrint() {
  const folded = document.querySelectorAll("main details:not([open])");
  const toggle = () => {
    for (const each of folded) each.toggleAttribute("open");
  };
  toggle();
  addEventListener("afterprint", toggle, { once: true });
}

addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("hashchange", draw);
addEventListener("beforeprint", unfoldForPrint);
addEventListener("beforeunload", (event) => {
  if (saving.pending || saving.unsent || saving.refused) event.preventDefault();
});
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  complain(wording(event.reason));
});
// A file dropped beside the box would replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
events.addEventListener("redraw", draw);
events.addEventListener("status", drawStatus);

session.start = await call("/start");
session.coder = session.start.coder;
setLanguage(session.start.language);
const first = session.start.first ? `#/${session.start.first}/code` : "#/";
await recallStates();
history.replaceState(history.state, "", `/${location.hash || first}`); // without the token
poll();
await draw();
// Now, since a module that failed to load while the server was away would never be tried again.
setTimeout(
  () => Promise.allSettled([start, ...Object.values(SCREENS)].map(loaded)),
  LOAD_MILLISECONDS,
);

/** The version, "Quit", and telling the server that this tab is open. */

import { trySending } from "../coding/outbox.js";
import { ask, button } from "../controls.js";
import { byId, fill, h } from "../dom.js";
import { t } from "../language.js";
import { call, saving } from "../server.js";
import { session } from "../session.js";
import { inTurn } from "../turns.js";

const HEARTBEAT_MILLISECONDS = 20_000;

let tab = crypto.randomUUID();
let closed = false;

/** @param {"PUT" | "DELETE"} method */
function tell(method) {
  if (!closed) fetch(`/api/presence/${tab}`, { method, keepalive: true }).catch(() => {});
}

export function version() {
  return h("span", { class: "hint", id: "version" }, session.start.version);
}

export function quitButton() {
  // In its turn, so that the keys that she has just pressed come first.
  return button(t("Quit"), () => inTurn(quit), { class: "quiet", id: "quit" });
}

async function quit() {
  await trySending();
  if (saving.pending || saving.unsent || saving.refused) {
    const lost = h("p", {}, t("Some decisions are not saved. If you quit now, they are lost."));
    if (!(await ask(t("Quit Dialogic?"), lost, t("Quit anyway")))) return;
  }
  await call("/quit", {});
  closed = true;
  session.study = "";
  Object.assign(saving, { pending: 0, unsent: 0, refused: 0, held: "" });
  for (const name of ["keydown", "hashchange"])
    addEventListener(name, (event) => event.stopImmediatePropagation(), { capture: true });
  for (const id of ["top", "progress", "toast"]) fill(byId(id));
  byId("alarm").hidden = true;
  const title = h("h1", { tabindex: -1 }, t("Dialogic is closed"));
  fill(byId("screen"), h("div", "page", title, h("p", {}, t("You can close this tab."))));
  title.focus();
}

tell("PUT");
setInterval(() => tell("PUT"), HEARTBEAT_MILLISECONDS);
addEventListener("visibilitychange", () => document.hidden || tell("PUT"));
addEventListener("pagehide", () => tell("DELETE"));
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  tab = crypto.randomUUID();
  tell("PUT");
});

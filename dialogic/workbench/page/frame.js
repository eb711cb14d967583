/** The bars above and below every screen. */

import { ask, button, field, input } from "./controls.js";
import { bar, byId, fill, h } from "./dom.js";
import { actionName, language, number, percent, setLanguage, t, texts } from "./language.js";
import { clearToast, toast } from "./messages.js";
import { showKeys } from "./parts/help.js";
import { call, read, saving, write } from "./server.js";
import { redraw, session } from "./session.js";
import { inTurn } from "./turns.js";

const saved = h("span", { id: "saved" });
const undo = button("↶", () => reverse(false), { class: "quiet icon" });
const redo = button("↷", () => reverse(true), { class: "quiet icon" });
const pause = button("", () => read("/labelling", { running: !session.status.labelling }), {
  class: "small",
});
const [coded, learnt, labelled] = [h("div", "row"), h("div", "grow"), h("div", "row")];
let drawn = "";

/** @type {(reversal: Reversal) => Promise<void>} */
let reversed = async () => {};

/** @param {typeof reversed} show what the screen does after an undo or a redo */
export function setReversed(show) {
  reversed = show;
}

/** @param {boolean} forward */
export function reverse(forward) {
  inTurn(async () => {
    /** @type {Reversal} */
    const reversal = await write(forward ? "/redo" : "/undo");
    const done = forward ? t("Ripetuto", "Redone") : t("Annullato", "Undone");
    const left = t(
      ` Modifiche successive di altri lasciate come sono: ${texts(reversal.skipped)}.`,
      ` Later changes by others were left alone: ${texts(reversal.skipped)}.`,
    );
    toast(`${done}: ${actionName(reversal.kind)}.${reversal.skipped ? left : ""}`);
    await reversed(reversal);
  });
}

/** @param {string} screen */
export function drawFrame(screen) {
  const { study, summary, status } = session;
  const tabs = [
    ["code", t("Codifica", "Code")],
    ["list", t("Elenco", "List")],
    ["team", t("Gruppo", "Team")],
    ["results", t("Risultati", "Results")],
    ["study", t("Studio", "Study")],
  ].map(([name, label]) =>
    h("a", { href: `#/${study}/${name}`, "aria-current": name === screen && "page" }, label),
  );
  undo.ariaLabel = undo.title = t("Annulla (Ctrl+Z)", "Undo (Ctrl+Z)");
  redo.ariaLabel = redo.title = t("Ripeti (Ctrl+Y)", "Redo (Ctrl+Y)");
  const other = language === "it" ? "en" : "it";
  fill(
    byId("top"),
    h("a", { class: "brand", href: "#/" }, h("img", { src: "icon.svg", alt: "Logo" }), "Dialogic"),
    study && h("span", { class: "study-name", title: summary.path }, summary.name),
    h("nav", "grow", study && !status.blind && tabs),
    study && [saved, undo, redo],
    session.coder &&
      button(session.coder, askCoder, {
        class: "quiet coder",
        title: t("Cambia chi codifica", "Change the coder"),
      }),
    button(t("English", "Italiano"), () => switchTo(other), { class: "quiet", lang: other }),
    button("?", showKeys, { class: "quiet icon", "aria-label": t("Tasti", "Keys") }),
  );
  fill(byId("progress"), study && [coded, learnt, labelled, pause]);
  drawStatus();
}

export function drawStatus() {
  if (!session.study || !session.status.totals) return;
  saved.className = saving.trouble ? "failed" : saving.pending ? "pending" : "";
  saved.textContent = saving.trouble
    ? t("Non salvato", "Not saved")
    : saving.pending
      ? t("Salvo…", "Saving…")
      : t("✓ Salvato", "✓ Saved");
  undo.disabled = !session.status.undo;
  redo.disabled = !session.status.redo;
  const state = JSON.stringify([language, session.status]);
  if (state !== drawn) drawProgress();
  drawn = state;
}

function drawProgress() {
  const { totals, blind, problem, labelling } = session.status;
  const [done, all] = blind ? [blind.done, blind.texts] : [totals.done, totals.texts];
  fill(
    coded,
    bar(all ? done / all : 0),
    h("span", {}, h("b", {}, number(done)), t(` su ${texts(all)}`, ` of ${texts(all)}`)),
    !blind &&
      h(
        "span",
        {},
        h("b", {}, number(totals.checked)),
        t(" stralci controllati", " spans checked"),
      ),
  );
  fill(learnt, problem ? h("span", "failed", problem) : !blind && learning());
  const share = 1 - totals.waiting / totals.texts;
  const doing = labelling
    ? t("Il modello legge", "The model is reading")
    : t("Lettura ferma", "Reading stopped");
  fill(
    labelled,
    totals.waiting > 0 && [`${doing}: ${percent(Math.floor(100 * share) / 100)}`, bar(share)],
  );
  pause.hidden = !totals.waiting;
  pause.textContent = labelling ? t("Ferma", "Stop") : t("Riprendi", "Resume");
}

function learning() {
  const { accepted, learnt } = session.status;
  const [first, labels] = accepted;
  return [
    labels > 0 &&
      h(
        "span",
        {},
        t("Primo suggerimento accettato: ", "First suggestion accepted: "),
        h("b", {}, percent(first / labels)),
        t(` delle ultime ${labels}`, ` of the last ${labels}`),
      ),
    learnt?.checks
      ? h("span", {}, t("Esempi appresi: ", "Examples learnt: "), h("b", {}, number(learnt.checks)))
      : null,
  ];
}

/** @param {"it" | "en"} chosen */
async function switchTo(chosen) {
  setLanguage(chosen);
  clearToast();
  redraw();
  await call("/preferences", { language: chosen });
}

async function askCoder() {
  const { name, content } = coderField();
  const asked = ask(t("Chi codifica?", "Who is coding?"), content, t("Continua", "Continue"));
  name.select();
  if (await asked) await becomeCoder(name.value);
}

export function coderField() {
  const name = input({ value: session.coder, required: true, maxlength: 60, pattern: ".*\\S.*" });
  const why = t(
    "Ogni decisione porta il nome di chi l'ha presa.",
    "Each decision carries the name of who made it.",
  );
  return { name, content: [h("p", "hint", why), field(t("Il tuo nome", "Your name"), name)] };
}

/** @param {string} name */
export async function becomeCoder(name) {
  session.coder = (await call("/preferences", { coder: name })).coder;
  [session.place, session.received] = [null, false];
  redraw();
}

/** The bars above and below every screen. */

import { settled } from "./coding/outbox.js";
import { ask, button, field, input, UNDO_KEYS } from "./controls.js";
import { bar, byId, fill, h } from "./dom.js";
import {
  actionName,
  language,
  ngettext,
  number,
  percent,
  pgettext,
  setLanguage,
  t,
} from "./language.js";
import { clearToast, toast } from "./messages.js";
import { showKeys } from "./parts/help.js";
import { quitButton, version } from "./parts/program.js";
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
    await settled();
    /** @type {Reversal} */
    const reversal = await write(forward ? "/redo" : "/undo");
    const action = actionName(reversal.kind);
    const done = forward ? t("Redone: {action}.", { action }) : t("Undone: {action}.", { action });
    const left = ngettext(
      "Later changes by others to {count:,} text were left alone.",
      "Later changes by others to {count:,} texts were left alone.",
      reversal.skipped,
    );
    toast(reversal.skipped ? `${done} ${left}` : done);
    await reversed(reversal);
  });
}

/** @param {string} screen */
export function drawFrame(screen) {
  const { study, summary, status } = session;
  const tabs = [
    ["code", pgettext("screen", "Code")],
    ["list", t("List")],
    ["themes", t("Themes")],
    ["team", t("Team")],
    ["results", t("Results")],
    ["study", t("Study")],
  ].map(([name, label]) =>
    h("a", { href: `#/${study}/${name}`, "aria-current": name === screen && "page" }, label),
  );
  undo.ariaLabel = undo.title = t("Undo ({keys})", { keys: UNDO_KEYS.undo });
  redo.ariaLabel = redo.title = t("Redo ({keys})", { keys: UNDO_KEYS.redo });
  const [other, otherName] =
    language === "it"
      ? /** @type {const} */ (["en", "English"])
      : /** @type {const} */ (["it", "Italiano"]);
  fill(
    byId("top"),
    h("a", { class: "brand", href: "#/" }, h("img", { src: "icon.svg", alt: "Logo" }), "Dialogic"),
    !study && version(),
    study && h("span", { class: "study-name", title: summary.path }, summary.name),
    h("nav", "grow", study && !status.blind && tabs),
    study && [saved, undo, redo],
    session.coder &&
      button(session.coder, askCoder, {
        class: "quiet coder",
        title: t("Change the coder"),
      }),
    button(otherName, () => switchTo(other), { class: "quiet", lang: other }),
    button("?", showKeys, { class: "quiet icon", "aria-label": t("Keys") }),
    quitButton(),
  );
  fill(byId("progress"), study && [coded, learnt, labelled, pause]);
  drawStatus();
}

export function drawStatus() {
  if (!session.study || !session.status.totals) return;
  const failed = saving.gone || saving.held || saving.refused;
  const pending = saving.pending || saving.unsent;
  saved.className = failed ? "failed" : pending ? "pending" : "";
  const word = failed ? t("Not saved") : pending ? t("Saving…") : t("✓ Saved");
  if (saved.textContent !== word) saved.textContent = word;
  undo.disabled = !session.status.undo && !saving.unsent;
  redo.disabled = !session.status.redo;
  const state = JSON.stringify([language, session.status]);
  if (state !== drawn) drawProgress();
  drawn = state;
}

function drawProgress() {
  const { totals, blind, problem, labelling } = session.status;
  const checked = totals.checked - totals.bulk;
  const [done, all] = blind ? [blind.done, blind.texts] : [totals.done, totals.texts];
  fill(
    coded,
    bar(all ? done / all : 0),
    withFigure(
      ngettext("{done:,} of {count:,} text", "{done:,} of {count:,} texts", all, { done }),
      number(done),
    ),
    !blind &&
      withFigure(
        ngettext("{count:,} span checked", "{count:,} spans checked", checked),
        number(checked),
      ),
    !blind &&
      totals.bulk > 0 &&
      withFigure(t("{count:,} in bulk", { count: totals.bulk }), number(totals.bulk)),
  );
  fill(learnt, problem ? h("span", "failed", problem) : !blind && learning());
  const share = 1 - totals.waiting / totals.texts;
  const facts = { share: percent(Math.floor(100 * share) / 100) };
  const doing = labelling
    ? t("The model is reading: {share}", facts)
    : t("Reading stopped: {share}", facts);
  fill(labelled, totals.waiting > 0 && [doing, bar(share)]);
  pause.hidden = !totals.waiting;
  pause.textContent = labelling ? t("Stop") : t("Resume");
}

function learning() {
  const { accepted, learnt } = session.status;
  const [first, labels] = accepted;
  const share = percent(first / labels);
  return [
    labels > 0 &&
      withFigure(
        ngettext(
          "First suggestion accepted: {share} of the last decision",
          "First suggestion accepted: {share} of the last {count:,}",
          labels,
          { share },
        ),
        share,
      ),
    learnt?.checks
      ? withFigure(
          ngettext("{count:,} example learnt", "{count:,} examples learnt", learnt.checks),
          number(learnt.checks),
        )
      : null,
  ];
}

/** A sentence with its main figure in bold. @param {string} sentence @param {string} figure */
function withFigure(sentence, figure) {
  const [before, ...after] = sentence.split(figure);
  return h("span", {}, before, h("b", {}, figure), after.join(figure));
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
  const asked = ask(t("Who is coding?"), content, t("Continue"));
  name.select();
  if (await asked) await becomeCoder(name.value);
}

export function coderField() {
  const name = input({ value: session.coder, required: true, maxlength: 60, pattern: ".*\\S.*" });
  const why = t("Each decision carries the name of who made it.");
  return { name, content: [h("p", "hint", why), field(t("Your name"), name)] };
}

/** @param {string} name */
export async function becomeCoder(name) {
  session.coder = (await call("/preferences", { coder: name })).coder;
  [session.place, session.received] = [null, false];
  redraw();
}

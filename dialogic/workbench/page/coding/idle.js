/** What the coding screen says when it has no text to show, and the end of a blind sample. */

import { ask, button } from "../controls.js";
import { h } from "../dom.js";
import { ngettext, t } from "../language.js";
import { read, write } from "../server.js";
import { go, redraw, session } from "../session.js";
import { settled } from "./outbox.js";

export async function finishBlind() {
  await settled();
  const { done = 0, texts = 0 } = session.status.blind ?? {};
  const warning = ngettext(
    "You have finished {count:,} text of {total:,}. You will then see the others' coding, and cannot resume the sample.",
    "You have finished {count:,} texts of {total:,}. You will then see the others' coding, and cannot resume the sample.",
    done,
    { total: texts },
  );
  const title = t("Finish coding blind?");
  if (done < texts && !(await ask(title, h("p", {}, warning), t("Finish")))) return;
  await write("/blind/end");
  session.place = null;
  go("team");
}

/** A title, and what goes under it, for when there is no text to show. @returns {Child[]} */
export function idleMessage() {
  const { totals, blind, labelling, problem, audit } = session.status;
  /** @param {string} label @param {() => unknown} action */
  const primary = (label, action) => button(label, action, { class: "primary" });
  /** @param {string} scope */
  const codeScope = (scope) => () => {
    session.scope = scope;
    redraw();
  };
  if (blind) return [t("The sample is done"), primary(t("Go to the comparison"), finishBlind)];
  if (!totals.texts) return [t("The study is empty"), primary(t("Add files"), () => go("study"))];
  const reading =
    totals.waiting > 0 &&
    (session.scope === "all" || (session.scope === "audit" && audit[0] < audit[1]));
  if (reading && problem) return [t("The model does not start"), h("p", "problem", problem)];
  if (reading && !labelling) {
    return [
      t("Reading is stopped"),
      primary(t("Resume reading"), () => read("/labelling", { running: true })),
    ];
  }
  if (reading) {
    const meanwhile = t("The next text is a few seconds away. Meanwhile, press ? to see the keys.");
    return [t("The model is reading…"), h("p", "hint", meanwhile)];
  }
  const results = primary(t("Go to the results"), () => go("results"));
  if (session.scope !== "all") {
    return [
      t("Nothing is left here"),
      h("div", "row centre", results, button(t("Back to all texts"), codeScope("all"))),
    ];
  }
  const aside = totals.aside > 0 && button(t("Take up those put aside"), codeScope("aside"));
  return [t("You have seen every text"), h("div", "row centre", results, aside)];
}

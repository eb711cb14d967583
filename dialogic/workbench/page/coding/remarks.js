/** The dialogs for a span's note and themes. */

import { ask, button, field, input, textarea } from "../controls.js";
import { fill, h, shortened } from "../dom.js";
import { t } from "../language.js";
import { folded } from "../parts/repertoires.js";
import { read } from "../server.js";
import { session } from "../session.js";

const OFFERED = 12;

/** @param {Span} span @param {string} [draft] hers, which is shown beside the stored note
 * @returns {Promise<string | null>}
 */
export async function askNote(span, draft) {
  const note = textarea(draft ?? span.note);
  const stored =
    draft !== undefined &&
    span.note &&
    h("p", "notice stored", t("The note now saved: {note}", { note: span.note }));
  note.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    note.form?.requestSubmit();
  };
  const label = t("Enter saves, and Shift+Enter starts a line");
  const asked = ask(t("Note"), [quoted(span), stored, field(label, note)], t("Save"));
  note.setSelectionRange(note.value.length, note.value.length);
  return (await asked) ? note.value : null;
}

/** @param {Span} span @returns {Promise<string[] | null>} */
export async function askThemes(span) {
  const themes = new Set(span.themes);
  /** @type {string[]} */
  let known = [];
  const [chosen, offered] = [h("div", "row"), h("div", "row")];
  const typed = input({ oninput: () => draw() });
  const matches = () =>
    known.filter((theme) => !themes.has(theme) && folded(theme).includes(folded(typed.value)));

  /** @param {string} theme */
  function toggle(theme) {
    if (!themes.delete(theme)) themes.add(theme);
    typed.value = "";
    typed.focus();
    draw();
  }

  function draw() {
    fill(
      chosen,
      [...themes].map((theme) => button(`${theme} ×`, () => toggle(theme), { class: "theme" })),
    );
    fill(
      offered,
      matches()
        .slice(0, OFFERED)
        .map((theme) => button(`+ ${theme}`, () => toggle(theme), { class: "small" })),
    );
  }

  typed.onkeydown = (event) => {
    if (event.key !== "ArrowDown" || !matches().length) return;
    event.preventDefault();
    toggle(matches()[0]);
  };
  draw();
  const label = t('Themes to add, with ";" between them. ↓ takes the first one already used');
  const asked = ask(t("Themes"), [quoted(span), field(label, typed), chosen, offered], t("Save"));
  if (!session.status.blind) {
    read("/themes").then((used) => {
      known = [...new Set([...span.suggested_themes, ...used])];
      draw();
    });
  }
  if (!(await asked)) return null;
  /** @param {string} theme */
  const asKnown = (theme) =>
    known.find((each) => each.toLowerCase() === theme.trim().toLowerCase()) ?? theme;
  return [...themes, ...typed.value.split(";").map(asKnown)];
}

/** @param {Span} span */
function quoted(span) {
  return h("blockquote", "prose", shortened(span.text, 240));
}

/** Renaming, merging and deleting a theme, everywhere at once. */

import { button, card, field } from "../controls.js";
import { h } from "../dom.js";
import { t, texts } from "../language.js";
import { write } from "../server.js";
import { changeDialog, nameBox } from "./form.js";

/** @param {Contents} contents @param {() => Promise<void>} refresh */
export function themesCard({ themes }, refresh) {
  /** @param {Promise<unknown>} change */
  const then = async (change) => (await change) && refresh();
  const names = themes.map(([theme]) => theme);
  const small = { class: "small quiet" };
  const rows = themes.map(([theme, count]) =>
    h(
      "li",
      "row",
      h("span", "grow", h("b", {}, theme), " ", h("span", "hint", texts(count))),
      button(t("Rename or merge…"), () => then(rename(theme, names)), small),
      button(t("Delete…"), () => then(remove(theme)), small),
    ),
  );
  const hint = rows.length
    ? t("A change holds for every span at once, and you can undo it.")
    : t("None yet. The themes that you give while coding are listed here.");
  return card(t("Themes"), h("p", "hint", hint), h("ul", "entries", rows));
}

/** @param {string} theme @param {string[]} all */
function rename(theme, all) {
  const name = nameBox(theme);
  name.setAttribute("list", "other-themes");
  const others = all.filter((each) => each !== theme).map((each) => new Option(each));
  return changeDialog({
    title: t('Rename "{name}"', { name: theme }),
    content: [
      field(t("New name"), name),
      h("datalist", { id: "other-themes" }, others),
      h("p", "hint", t("Give it the name of another theme, and the two become one.")),
    ],
    action: t("Save"),
    work: () => write("/themes/rename", { name: theme, to: name.value }),
  });
}

/** @param {string} theme */
function remove(theme) {
  return changeDialog({
    title: t('Delete "{name}"?', { name: theme }),
    content: h("p", {}, t("The spans lose this theme, and keep all the rest. You can undo this.")),
    action: t("Delete"),
    work: () => write("/themes/delete", { name: theme }),
  });
}

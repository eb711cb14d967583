/** The study itself: its files, fields, themes and repertoires, and taking things out for good. */

import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { percent, t } from "../language.js";
import { codebookCard } from "../mending/codebook.js";
import { erasingCard } from "../mending/erasing.js";
import { fieldsCard } from "../mending/fields.js";
import { importsCard } from "../mending/imports.js";
import { namesCard } from "../mending/names.js";
import { deleteStudy, renameStudy } from "../mending/study-file.js";
import { themesCard } from "../mending/themes.js";
import { read } from "../server.js";
import { session } from "../session.js";

/** @returns {Promise<View>} */
export async function studyScreen() {
  const imports = importsCard(refresh);
  const [mending, erasing] = [h("div", "halves"), h("div", "stack")];

  async function refresh() {
    /** @type {Contents} */
    const contents = await read("/contents");
    imports.draw(contents);
    fill(mending, fieldsCard(contents, refresh), themesCard(contents, refresh));
    fill(erasing, erasingCard(contents, refresh));
  }

  await refresh();
  const privacy = h("div", "halves", namesCard(refresh), erasing);
  const cards = [imports.element, mending, privacy, codebookCard()];
  return { element: h("div", "page stack study", heading(), cards) };
}

function heading() {
  const { name, path } = session.summary;
  const [before, after] = session.status.learnt?.estimate?.map(percent) ?? [];
  const learnt =
    before &&
    t(
      "On checked texts that it has not seen, the first suggestion is right {after} of the time. Without your decisions: {before}.",
      { before, after },
    );
  return h(
    "div",
    "row",
    h("div", "grow", h("h1", {}, name), h("p", "hint", path), learnt && h("p", {}, learnt)),
    button(t("Rename the study…"), renameStudy),
    button(t("Delete the study…"), deleteStudy),
  );
}

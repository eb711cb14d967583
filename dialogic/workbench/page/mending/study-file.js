/** Renaming and deleting the study itself. */

import { field } from "../controls.js";
import { h } from "../dom.js";
import { ngettext, t } from "../language.js";
import { toast } from "../messages.js";
import { write } from "../server.js";
import { go, session } from "../session.js";
import { changeDialog, nameBox } from "./form.js";

export async function renameStudy() {
  const name = nameBox(session.summary.name);
  const done = await changeDialog({
    title: t("Rename the study"),
    content: [
      field(t("The study's name"), name),
      h("p", "hint", t("Its file and its backups take the new name.")),
    ],
    action: t("Save"),
    work: () => write("/rename", { name: name.value }),
  });
  if (done) go("study", done.id);
}

export async function deleteStudy() {
  const { name, path } = session.summary;
  const { texts, checked } = session.status.totals;
  const content = [
    h(
      "p",
      {},
      h("b", {}, ngettext("{count:,} text will go.", "{count:,} texts will go.", texts)),
      " ",
      checked > 0 &&
        ngettext("So will {count:,} checked span.", "So will {count:,} checked spans.", checked),
    ),
    h("p", "hint", path),
  ];
  const done = await changeDialog({
    title: t('Delete the study "{name}"?', { name }),
    content,
    action: t("Delete for good"),
    final: t(
      "The study and its backups are deleted, and do not go to the bin. Your original files, and the copies that you downloaded or sent, are not touched.",
    ),
    work: () => write("/delete"),
  });
  if (!done) return;
  location.hash = "#/";
  toast(t('The study "{name}" was deleted.', { name }));
}

/** Exchanging work: a copy to send, and a merge that first shows what it will do. */

import { field, input, openDialog } from "../controls.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { changeDialog } from "../mending/form.js";
import { outcome, toast } from "../messages.js";
import { drawAccount } from "../parts/account.js";
import { downloadButton } from "../parts/downloads.js";
import { dropBox } from "../parts/dropping.js";
import { discard, read, upload, write } from "../server.js";
import { go, session } from "../session.js";

/** A copy that was dropped on the start page, on its way here. @type {File[]} */
const brought = [];

/** Opens a study's Team page, and offers to merge this copy into it.
 * @param {string} study @param {File} file
 */
export function bringToMerge(study, file) {
  brought[0] = file;
  go("team", study);
}

/** @param {() => Promise<void>} refresh */
export function mergeCard(refresh) {
  const place = outcome();

  /** @param {File} file */
  async function merge(file) {
    const key = await upload(file);
    const done = await confirmMerge(file.name, key).finally(() => discard(key));
    if (!done) return;
    if (session.status.blind) {
      go("code");
      toast(t("The merge brought a blind sample for you, which starts now."), true);
      return;
    }
    session.summary = await read("");
    await refresh();
    const backup = done.backup && h("p", "hint", t("Backup: {path}", { path: done.backup }));
    const account = h("div", "stack", drawAccount(done, t("Now in the study")), backup);
    openDialog(t('"{file}" is merged', { file: file.name }), account, "mending");
  }

  for (const file of brought.splice(0)) setTimeout(() => place.of(() => merge(file)));
  return h(
    "section",
    "card stack",
    h("h2", {}, t("Exchange work")),
    downloadButton(place, t("Download a copy to send"), "study", ".dialogic"),
    dropBox(
      t("Merge a copy"),
      t("A study, or a corrected file ({mergeable})", session.start.formats),
      ([file]) => file && place.of(() => merge(file)),
      false,
    ),
    place.element,
  );
}

/** @param {string} file @param {string} key of its upload @returns {Promise<MergeAccount | null>} */
async function confirmMerge(file, key) {
  const coder = input({ value: session.coder, maxlength: 60, required: true });
  /** @param {boolean} dry_run */
  const asked = (dry_run) => ({ upload: key, coder: coder.value, dry_run });
  const [plan, place] = [h("div", "stack"), outcome()];

  async function look() {
    /** @type {MergeAccount} */
    const account = await read("/merge", asked(true));
    fill(plan, drawAccount(account, t("Will come into the study")));
    return account;
  }

  const { taken, erases, names_coders } = await look();
  if (!taken.length && names_coders) {
    openDialog(t('Nothing to merge in "{file}"', { file }), plan, "mending");
    return null;
  }
  coder.onchange = () => place.of(async () => void (await look()));
  return changeDialog({
    title: t('Merge "{file}"?', { file }),
    content: [!names_coders && field(t("Who made these corrections"), coder), plan, place.element],
    action: t("Merge"),
    final: erases
      ? t(
          "What was erased or replaced in either copy goes from all of your study, with its history and backups. The rest of the merge can be undone.",
        )
      : undefined,
    work: () => write("/merge", asked(false)),
  });
}

/** The start page: a new study, the recent ones, and the example. */

import { ask, button, card, field, input, openDialog, slowButton } from "../controls.js";
import { h } from "../dom.js";
import { moment, t } from "../language.js";
import { notes, outcome, toast } from "../messages.js";
import { importer } from "../parts/importer.js";
import { call, discard } from "../server.js";
import { go, session } from "../session.js";
import { bringToMerge } from "../team/merging.js";

let typedName = "";

/** A second copy would miss her own work, and her later erasures.
 * @param {string} name @returns {Promise<string | null>}
 */
function askAboutTwin(name) {
  return new Promise((resolve) => {
    /** @param {string} choice */
    const choose = (choice) => () => {
      resolve(choice);
      dialog.close();
    };
    const dialog = openDialog(t("You have this study already"), [
      h("p", {}, t('It is "{name}". Merge the two, to have all the work in one place.', { name })),
      h(
        "div",
        "row end",
        button(t("Merge"), choose("merge"), { class: "primary" }),
        button(t("Keep it as a separate copy"), choose("apart")),
      ),
    ]);
    dialog.addEventListener("close", () => resolve(null));
  });
}

/** @returns {Promise<View>} */
export async function startScreen() {
  session.start = await call("/start");
  const { studies, folder } = session.start;
  const name = input({ value: typedName, maxlength: 100, oninput: () => (typedName = name.value) });
  const files = importer({
    action: t("Create the study"),
    extra: field(t("The study's name"), name),
    staged(file) {
      typedName = name.value ||= file.replace(/\.[^.]*$/, "");
    },
    async submit(chosen) {
      const { id, notices } = await call("/studies", {
        name: name.value.trim() || t("Study"),
        files: chosen,
      });
      typedName = "";
      go("code", id);
      if (chosen.some((file) => file.attributes) && notices.length) toast(notes(notices, ""), true);
    },
    async takeStudy(upload, file) {
      const { twin } = await call("/twin", { upload });
      const choice = twin ? await askAboutTwin(twin.name) : "apart";
      if (choice !== "apart") {
        discard(upload);
        return void (choice && bringToMerge(twin.id, file));
      }
      const { id, copied } = await call("/open", { upload });
      session.received = true;
      go("code", id);
      toast(t("You are working on a copy: {path}", { path: copied }), true);
    },
  });

  const opened = outcome();
  const example = slowButton(t("Try the example"), () =>
    opened.of(async () => go("code", (await call("/example", {})).id)),
  );
  async function openByPath() {
    const path = input({ required: true });
    const label = t("The full path of the .dialogic file");
    if (await ask(t("Open a study where it is"), field(label, path), t("Open"))) {
      const { id } = await call("/open", { path: path.value });
      session.received = true;
      go("code", id);
    }
  }
  const recent = studies.map((study) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: `#/${study.id}/code`, title: study.folder },
        h("b", {}, study.name),
        h("span", "hint", moment(1000 * study.modified)),
      ),
    ),
  );
  const element = h(
    "div",
    "page start",
    h(
      "div",
      "welcome",
      h("h1", "prose", t("You code. The model learns.")),
      h(
        "p",
        {},
        t(
          "Dialogic cuts texts into spans, and suggests a discursive repertoire for each. The texts never leave this computer.",
        ),
      ),
    ),
    card(t("New study"), files),
    card(
      t("Your studies"),
      recent.length
        ? h("ul", "recent", recent)
        : h("p", "hint", t("None yet. The example has 60 invented answers.")),
      h(
        "div",
        "row",
        example,
        button(t("Open by its path…"), () => opened.of(openByPath), {
          class: "quiet",
        }),
      ),
      opened.element,
      h("p", "hint", t("New studies go in {folder}", { folder })),
    ),
  );
  return { element };
}

/** Files on their way into a study. They stay in place when something goes wrong. */

import { slowButton } from "../controls.js";
import { fill, h } from "../dom.js";
import { t, texts } from "../language.js";
import { notes, outcome, wording } from "../messages.js";
import { call, discard, upload } from "../server.js";
import { session } from "../session.js";
import { dropBox, hasSuffix } from "./dropping.js";
import { offersChoices, previewCard } from "./preview.js";

/** @typedef {import("./preview.js").Staged} Staged */

/** @type {Map<string, Staged[]>} by study, so that a change of language keeps them */
const waiting = new Map();
addEventListener("pagehide", () => {
  for (const file of [...waiting.values()].flat()) discard(file.choices.upload);
});

/**
 * @param {{
 *   action: string,
 *   submit: (files: Choices[]) => Promise<Child | void>,
 *   extra?: HTMLElement,
 *   staged?: (name: string) => void,
 *   takeStudy?: (key: string, file: File) => Promise<void>,
 * }} options
 */
export function importer({ action, submit, extra, staged, takeStudy }) {
  const files = waiting.get(session.study) ?? [];
  waiting.set(session.study, files);
  const [cards, total] = [h("div", "stack"), h("span", "hint grow")];
  const [dropped, submitted] = [outcome(), outcome()];
  const limit = session.start.limit / 1e6;
  const box = dropBox(
    t("Drop files here, or click to choose them"),
    t(
      "Surveys ({surveys}), interviews ({interviews}), coded files ({coded}). Up to {limit:,} MB at a time.",
      {
        ...session.start.formats,
        limit,
      },
    ),
    (chosen) => dropped.of(() => add(chosen)),
  );
  const confirm = slowButton(action, () => submitted.of(send), { class: "primary" });
  const footer = h("div", "row fields submit", extra, total, confirm);
  const element = h(
    "div",
    "stack importer",
    box,
    dropped.element,
    cards,
    submitted.element,
    footer,
  );

  /** @param {Staged} file */
  const isReady = ({ choices, preview }) =>
    choices.attributes || (preview && !preview.problem && choices.text_column?.length !== 0);

  function draw() {
    const controls = () => [...cards.querySelectorAll("input, select")];
    const focused = controls().indexOf(/** @type {Element} */ (document.activeElement));
    const scrolled = [...cards.querySelectorAll(".ticks")].map((list) => list.scrollTop);
    fill(
      cards,
      files.map((file) =>
        previewCard(
          file,
          (choices) => dropped.of(() => look(file, choices)),
          () => remove(file),
          files.length > 1,
        ),
      ),
    );
    cards.querySelectorAll(".ticks").forEach((list, at) => {
      list.scrollTop = scrolled[at] ?? 0;
    });
    /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus({ preventScroll: true });
    const ready = files.filter(isReady);
    const count = ready.reduce(
      (sum, file) => sum + (file.choices.attributes ? 0 : (file.preview?.total ?? 0)),
      0,
    );
    const mend = t("Mend or remove the files that are flagged.");
    total.textContent =
      ready.length === files.length
        ? texts(count)
        : files.every((file) => file.preview)
          ? mend
          : "";
    confirm.disabled = ready.length < files.length || !count;
    footer.hidden = !files.length;
    element.classList.toggle("filled", files.length > 0);
  }

  /** @param {Staged} file @param {Partial<Choices>} change */
  async function look(file, change = {}) {
    const asked = JSON.stringify(Object.assign(file.choices, change));
    const labels = session.study ? session.summary.repertoires.map((each) => each.label) : [];
    /** @type {Preview} */
    const preview = await call("/preview", { ...file.choices, labels });
    if (asked !== JSON.stringify(file.choices)) return;
    if (file.choices.text_column?.length === 0) {
      Object.assign(preview, {
        records: [],
        total: 0,
        problem: t("Tick at least one column."),
      });
    }
    if (!file.choices.text_column) file.guessed = preview.text_column;
    if (preview.split === "turn") file.choices.split ??= "turn";
    // A choice that fails must leave the controls with which to take it back.
    file.preview = {
      ...preview,
      columns:
        preview.columns?.length || "sheet" in change ? preview.columns : file.preview?.columns,
    };
    draw();
  }

  /** @param {Staged} file */
  function remove(file) {
    if (files.includes(file)) files.splice(files.indexOf(file), 1);
    discard(file.choices.upload);
    draw();
  }

  /** Returns why some could not be taken. @param {File[]} chosen */
  async function add(chosen) {
    const problems = [];
    for (const each of chosen) {
      /** @type {Staged} */
      const file = { name: each.name, choices: { upload: "" }, preview: null };
      try {
        file.choices.upload = await upload(each);
        if (takeStudy && hasSuffix(each.name, session.start.downloads.study)) {
          await takeStudy(file.choices.upload, each);
          continue;
        }
        files.push(file);
        draw();
        await look(file);
        const found = /** @type {Preview} */ (/** @type {unknown} */ (file.preview));
        if (found.problem && !offersChoices(found)) throw new Error(found.problem);
        staged?.(each.name);
      } catch (error) {
        problems.push(wording(error));
        if (file.choices.upload) remove(file);
      }
    }
    return notes(problems, "problem");
  }

  async function send() {
    const result = await submit(files.map((file) => file.choices));
    files.length = 0;
    draw();
    return result;
  }

  draw();
  for (const file of files) dropped.of(() => look(file));
  return element;
}

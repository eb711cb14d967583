/**
 * Every command, with its keys, its button and its line in the help.
 *
 * Letters always search, so no command has one. Nor has any a modifier but Shift, which keeps them
 * clear of the browser's and the system's. Each sign is on Italian Windows and Mac keyboards.
 */

import { pgettext, t } from "../language.js";
import { session } from "../session.js";

/** @typedef {import("./controller.js").Controller} Controller */
/**
 * @typedef {object} Command
 * @property {string[]} keys as `keyName` gives them. The first is the one shown
 * @property {(controller: Controller) => unknown} run
 * @property {"choose" | "cut" | "annotate" | "move"} [group] of the help
 * @property {() => string} [help]
 * @property {(controller: Controller) => string} [label] of its button
 * @property {"tools" | "below" | "strip"} [place] of its button. Without one, "below" the text
 * @property {(controller: Controller) => unknown} [when] it applies, if not always
 * @property {(controller: Controller) => unknown} [useful] when its button shows, if less often
 */

/** @type {Command[]} */
export const COMMANDS = [
  {
    keys: ["Enter", " "],
    run: (controller) => controller.decide({ kind: "label" }),
    group: "choose",
    help: () => t("accept and go on (Space too)"),
    label: () => t("Accept"),
    place: "tools",
  },
  ...[0, 1, 2, 3, 4].map((rank) => ({
    keys: [`${rank + 1}`],
    run: (/** @type {Controller} */ controller) => controller.takeSuggestion(rank),
  })),
  {
    keys: ["Backspace", "Delete"],
    run: (controller) => controller.uncheck(),
    group: "choose",
    help: () => t("remove the check"),
    label: () => t("Remove the check"),
    when: ({ span }) => span?.checked,
  },
  {
    keys: ["⇧Enter"],
    run: (controller) => controller.decide({ kind: "accept_text" }),
    group: "choose",
    help: () => t("accept the whole text"),
    label: ({ text }) =>
      text && text.spans.length < text.total ? t("Accept this part") : t("Accept the whole text"),
    useful: ({ text }) =>
      text && text.spans.filter((each) => each.label && !each.checked).length > 1,
  },
  {
    keys: ["="],
    run: (controller) => controller.toggleCopies(),
    group: "choose",
    help: () => t("decide for the copies too"),
  },
  {
    keys: ["/"],
    run: (controller) => controller.startCutting("split"),
    group: "cut",
    help: () => t("divide at a word"),
    label: () => t("Divide"),
    place: "tools",
  },
  {
    keys: ["+"],
    run: (controller) => controller.join(),
    group: "cut",
    help: () => t("unite with the next"),
    label: () => t("Unite"),
    place: "tools",
  },
  {
    keys: ["\\", "|"],
    run: (controller) => controller.startCutting("move"),
    group: "cut",
    help: () => t("move the cut"),
    label: () => t("Move"),
    place: "tools",
  },
  {
    keys: [","],
    run: (controller) => controller.editThemes(),
    group: "annotate",
    help: () => t("themes"),
    label: () => t("Themes"),
    place: "tools",
  },
  {
    keys: [";"],
    run: (controller) => controller.decide({ kind: "take_themes" }),
    group: "annotate",
    help: () => t("take the themes suggested for this text"),
    label: () => t("Take the themes"),
    when: suggestsThemes,
  },
  {
    keys: ["0"],
    run: (controller) => controller.decide({ kind: "no_themes" }),
    group: "annotate",
    help: () => t("this text has no theme"),
    label: () => t("No theme"),
    useful: suggestsThemes,
  },
  {
    keys: ["."],
    run: (controller) => controller.editNote(),
    group: "annotate",
    help: () => t("note"),
    label: () => t("Note"),
    place: "tools",
  },
  {
    keys: ["-"],
    run: (controller) => controller.decide({ kind: "aside" }),
    group: "annotate",
    help: () => t("put aside, or take back"),
    label: () => t("Aside"),
    place: "tools",
  },
  {
    keys: ["*"],
    run: (controller) => controller.decide({ kind: "starred" }),
    group: "annotate",
    help: () => t("star for quoting, or take the star away"),
    label: () => pgettext("button", "Quote"),
    place: "tools",
  },
  {
    keys: [":"],
    run: (controller) => controller.editText(),
    group: "annotate",
    help: () => t("edit the text and its fields"),
    label: () => t("Edit the text"),
    when: ({ text }) => text && !session.status.blind,
  },
  { keys: ["ArrowLeft", "ArrowUp"], run: (controller) => controller.step(-1) },
  { keys: ["ArrowRight", "ArrowDown"], run: (controller) => controller.step(1) },
  {
    keys: ["⇧ArrowLeft", "PageUp"],
    run: (controller) => controller.turn(-1),
    group: "move",
    help: () => t("previous text, coded or not"),
    label: () => t("Previous text"),
    place: "strip",
  },
  {
    keys: ["⇧ArrowRight", "PageDown"],
    run: (controller) => controller.turn(1),
    group: "move",
    help: () => t("next text, coded or not"),
    label: () => t("Next text"),
    place: "strip",
  },
  {
    keys: [">"],
    run: (controller) => controller.skip(),
    group: "move",
    help: () => t("next text to check"),
    label: () => t("Next to check"),
    place: "strip",
  },
];

/** @param {Controller} controller */
function suggestsThemes({ text }) {
  return text?.spans.some((span) => span.suggested_themes.length);
}

/** @param {string} name of a key @returns {string} as it is printed on the keyboard */
export function keyCap(name) {
  const caps = { Enter: "↵", Backspace: "⌫", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
  return Object.entries(caps).reduce((shown, [key, cap]) => shown.replace(key, cap), name);
}

/** @param {Controller} controller @param {string} name of a key */
export function runCommand(controller, name) {
  const command = COMMANDS.find((each) => each.keys.includes(name));
  return command && (!command.when || command.when(controller)) && command.run(controller);
}

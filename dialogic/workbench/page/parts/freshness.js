import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { t, texts } from "../language.js";
import { session } from "../session.js";

/**
 * Says when stored suggestions lag behind the learner. They stand still until she asks for
 * them, unless `updating`, and `refresh` is called once they are all up to date.
 * @param {() => unknown} refresh
 */
export function freshness(refresh, updating = false) {
  const message = h("span", "grow");
  const update = button(
    t("Aggiorna i suggerimenti", "Update the suggestions"),
    () => {
      updating = true;
      polled();
    },
    { class: "small" },
  );
  const element = h("div", "notice row", message, update);

  function polled() {
    const outdated = session.status.outdated ?? 0;
    element.hidden = !outdated;
    update.hidden = updating;
    fill(
      message,
      updating
        ? t(
            `Aggiorno i suggerimenti. Ancora ${texts(outdated)}…`,
            `Updating the suggestions. ${texts(outdated)} to go…`,
          )
        : t(
            `Suggerimenti che non tengono ancora conto delle ultime decisioni: ${texts(outdated)}.`,
            `Suggestions that do not reflect the latest decisions yet: ${texts(outdated)}.`,
          ),
    );
    if (updating && session.status.outdated === 0) {
      updating = false;
      refresh();
    }
  }

  polled();
  return {
    element,
    polled,
    suggestions: () => /** @type {"update" | "hold"} */ (updating ? "update" : "hold"),
  };
}

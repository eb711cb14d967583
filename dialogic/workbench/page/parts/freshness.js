import { button } from "../controls.js";
import { fill, h } from "../dom.js";
import { ngettext, t } from "../language.js";
import { session } from "../session.js";

/**
 * Says when stored suggestions lag behind the learner. They stand still until she asks for
 * them, unless `updating`, and `refresh` is called once they are all up to date.
 * @param {() => unknown} refresh
 */
export function freshness(refresh, updating = false) {
  const message = h("span", "grow");
  const update = button(
    t("Update the suggestions"),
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
        ? ngettext(
            "Updating the suggestions. {count:,} text to go…",
            "Updating the suggestions. {count:,} texts to go…",
            outdated,
          )
        : ngettext(
            "The suggestions for {count:,} text do not reflect the latest decisions yet.",
            "The suggestions for {count:,} texts do not reflect the latest decisions yet.",
            outdated,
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

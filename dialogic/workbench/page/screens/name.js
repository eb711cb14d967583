/** Asks who is coding, before anything of the study is shown. */

import { button } from "../controls.js";
import { h } from "../dom.js";
import { becomeCoder, coderField } from "../frame.js";
import { t } from "../language.js";
import { session } from "../session.js";

/** @returns {Promise<View>} */
export async function nameScreen() {
  const { name, content } = coderField();
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    becomeCoder(name.value);
  };
  const blind = session.summary.blind_coders.map((coder) =>
    button(t("I am {coder}, and I code blind", { coder }), () => becomeCoder(coder), {
      class: "primary",
    }),
  );
  const form = h(
    "form",
    { class: "card stack", onsubmit },
    h("h1", {}, t("Who is coding?")),
    blind,
    content,
    h("button", { class: !blind.length && "primary" }, t("Continue")),
  );
  return { element: h("div", "page narrow", form), shown: () => (blind[0] ?? name).focus() };
}

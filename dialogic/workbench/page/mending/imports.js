/** The files that the study's texts came from, and adding more. */

import { button, card } from "../controls.js";
import { fill, h } from "../dom.js";
import { moment, ngettext, pgettext, t, texts } from "../language.js";
import { outcome } from "../messages.js";
import { drawAccount } from "../parts/account.js";
import { importer } from "../parts/importer.js";
import { write } from "../server.js";
import { confirmErasing } from "./erasing.js";

/** @param {() => Promise<void>} refresh */
export function importsCard(refresh) {
  const [list, place] = [h("ul", "entries imports"), outcome()];
  const files = importer({
    action: t("Add to the study"),
    async submit(chosen) {
      const account = await write("/files", { files: chosen });
      await refresh();
      return drawAccount(account, t("Added to the study"));
    },
  });

  /** @param {Contents["imports"][number]} each */
  function row({ id, file, time, coder, texts: count, respondents, known, undone }) {
    const erase = () =>
      place.of(async () => {
        if (await confirmErasing("import", id)) await refresh();
      });
    const about = [
      time && moment(time),
      coder,
      texts(count),
      respondents && ngettext("{count:,} respondent", "{count:,} respondents", respondents),
      known &&
        ngettext(
          "{count:,} was in the study already",
          "{count:,} were in the study already",
          known,
        ),
      undone && pgettext("import", "undone"),
    ].filter(Boolean);
    return h(
      "li",
      "row",
      h("span", "grow", h("b", {}, file || t("First texts")), h("p", "hint", about.join(" · "))),
      count > 0 && button(t("Erase…"), erase, { class: "small quiet" }),
    );
  }

  const hint = t("You can add a survey's export again as it grows: only new answers come in.");
  return {
    element: card(t("Files"), list, place.element, h("p", "hint", hint), files),
    /** @param {Contents} contents */
    draw: ({ imports }) => fill(list, imports.map(row)),
  };
}

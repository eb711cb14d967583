/** The themes that are suggested for a text. They are not hers until she takes them. */

import { h } from "../dom.js";
import { t } from "../language.js";

/** @param {CodedText} text */
export function offeredThemes(text) {
  return [...new Set(text.spans.flatMap((span) => span.suggested_themes))];
}

/** This span's and then the others', since one key takes them all.
 * @param {CodedText} text @param {Span} span
 */
export function suggestedThemes(text, span) {
  if (span.no_themes) return h("span", "hint", t("no theme"));
  const here = span.suggested_themes;
  const elsewhere = offeredThemes(text).filter((theme) => !here.includes(theme));
  /** @param {string} heading @param {string[]} themes */
  const listed = (heading, themes) =>
    themes.length > 0 && [
      h("span", "hint", heading),
      themes.map((theme) => h("span", "theme offered", theme)),
    ];
  return (
    here.length + elsewhere.length > 0 &&
    h("span", "remarks", listed(t("Suggested:"), here), listed(t("In other spans:"), elsewhere))
  );
}

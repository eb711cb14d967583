import { h } from "../dom.js";

/**
 * A box to drop files on, or to click. It stays usable whatever became of the last file.
 * @param {string} title @param {string} hint @param {(files: File[]) => unknown} take
 */
export function dropBox(title, hint, take, multiple = true) {
  const picker = h("input", { type: "file", class: "unseen", multiple });
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = ""; // so that the same file can be chosen again
    take(files);
  };
  const box = h("label", "drop", picker, h("b", {}, title), h("span", "hint", hint));
  box.ondragover = () => box.classList.add("over");
  box.ondragleave = () => box.classList.remove("over");
  box.ondrop = (event) => {
    box.classList.remove("over");
    take([...(event.dataTransfer?.files ?? [])]);
  };
  return box;
}

/** @param {string} name of a file @param {string[]} suffixes in lower case */
export function hasSuffix(name, suffixes) {
  return suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
}

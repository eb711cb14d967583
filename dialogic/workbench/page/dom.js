/** Builds elements. Strings only ever become text nodes, so no text is taken for markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, unknown>} attributes or just the classes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (value !== false && value !== undefined && value !== null && value !== "") {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const content = document.createDocumentFragment();
  /** @param {Child} child */
  const add = (child) => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child instanceof Node) content.append(child);
    else if (child !== false && child !== null && child !== undefined) content.append(`${child}`);
  };
  add(children);
  parent.replaceChildren(content);
  return parent;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {...(string | false | undefined)} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  const characters = Array.from(text);
  return characters.length > most ? `${characters.slice(0, most).join("")}…` : text;
}

/** @param {number} share from 0 to 1 */
export function bar(share) {
  const part = h("span");
  part.style.width = `${100 * share}%`;
  return h("span", { class: "bar", "aria-hidden": "true" }, part);
}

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

/** What each element was drawn from, as JSON. @type {WeakMap<Node, string>} */
const drawnFrom = new WeakMap();

/** As `fill`, but only if `state` has changed. A click on a replaced button would be lost.
 * @param {Element} parent @param {unknown} state @param {() => Child} draw
 */
export function refill(parent, state, draw) {
  const key = JSON.stringify([state]);
  if (drawnFrom.get(parent) === key) return;
  drawnFrom.set(parent, key);
  fill(parent, draw());
}

/** Draws again only those children whose state has changed. No two may have the same.
 * @param {Element} parent @param {[state: unknown, draw: () => Element][]} children
 */
export function patch(parent, children) {
  const keys = children.map(([state]) => JSON.stringify([state]));
  const wanted = new Set(keys);
  for (const child of [...parent.children])
    if (!wanted.has(drawnFrom.get(child) ?? "")) child.remove();
  const kept = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  let next = parent.firstElementChild;
  keys.forEach((key, at) => {
    const child = kept.get(key) ?? children[at][1]();
    drawnFrom.set(child, key);
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  });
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

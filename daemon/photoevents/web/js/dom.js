// Building elements. Strings only ever become text, so no name can be markup.

export const byId = (id) => document.getElementById(id);

/** Attributes named `on…` are listeners. Children that are false, null or empty are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else setAttribute(node, name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export function setAttribute(node, name, value) {
  if (value == null) node.removeAttribute(name);
  else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

/** Leaves equal text alone, so that a live region doesn't repeat itself. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function setPixels(node, lengths) {
  for (const [name, pixels] of Object.entries(lengths)) node.style.setProperty(name, `${pixels}px`);
}

/** Point one custom property of a node at another, such as a colour of the theme. */
export function setVariable(node, name, source) {
  node.style.setProperty(name, `var(${source})`);
}

/** Like `replaceChildren`, but those that stay aren't touched, and so keep their focus. */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** Keeps whatever one painting asks for by key until the next, and forgets the rest. */
export class Recycler {
  #previous = new Map();
  #current = new Map();

  take(key, make) {
    const item = this.#current.get(key) ?? this.#previous.get(key) ?? make();
    this.#current.set(key, item);
    return item;
  }

  finish() {
    [this.#previous, this.#current] = [this.#current, new Map()];
  }
}

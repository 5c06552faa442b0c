// Small DOM builders. Text only ever goes in as text, never as markup.

/**
 * @param {Element} node
 * @param {Record<string, any>} attributes a null, undefined or false value removes the attribute
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
  return node;
}

/**
 * @param {string} tag
 * @param {Record<string, any>} [attributes]
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function html(tag, attributes = {}, ...children) {
  const node = set(document.createElement(tag), attributes);
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Record<string, any>} [attributes] @returns {SVGElement} */
export function svg(tag, attributes = {}) {
  return set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

/** Gives an SVG element so many children of one kind. @param {Element} parent @param {string} tag @param {number} count */
export function withChildren(parent, tag, count) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(svg(tag));
  return [...parent.children];
}

/** @param {Element} node @param {string} text */
export function setText(node, text) {
  // Changing a text node, rather than replacing it, spares the browser from restyling.
  if (node.childNodes.length !== 1 || node.firstChild.nodeType !== Node.TEXT_NODE || !text) node.textContent = text;
  else if (node.firstChild.data !== text) node.firstChild.data = text;
}

/** Keeps one view for each named item, in order, so that focus and pointer capture survive updates. */
export class Keyed {
  /** @param {Element} parent @param {(item: any) => {node: Element, update: Function, remove?: Function}} create */
  constructor(parent, create) {
    this.parent = parent;
    this.create = create;
    this.views = new Map();
  }

  /** @param {{name: string}[]} items */
  show(items) {
    const names = new Set(items.map((item) => item.name));
    for (const [name, view] of this.views) {
      if (names.has(name)) continue;
      view.remove?.();
      view.node.remove();
      this.views.delete(name);
    }
    let next = this.parent.firstChild;
    for (const item of items) {
      if (!this.views.has(item.name)) this.views.set(item.name, this.create(item));
      const view = this.views.get(item.name);
      if (view.node === next) next = next.nextSibling;
      else this.parent.insertBefore(view.node, next);
      view.update(item);
    }
  }
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Everything on the page is built here, from text nodes. No string is ever parsed as HTML.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** `h("p.note", {title: "…"}, "text", [more])`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return fill(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const route = (page, parameters) => `#/${page}?${new URLSearchParams(parameters)}`;

/** Goes to an address. If it is the present one, the page is loaded again, as after a failure. */
export function navigate(address) {
  const before = location.hash;
  location.hash = address;
  if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
}

export const termRoute = (term) => route("term", { term, exact: 1 });
export const termLink = (term) => h("a", { href: termRoute(term) }, term);
export const count = (number) => number.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;

/** Which layer of a stack said so. A knowledge base with no base names none. */
export const layerTag = (layer) => layer && h("span.tag", { title: "The layer that it comes from" }, layer);

export function card(title, ...children) {
  return h("section.card", h("h2", title), children);
}

export function bar(share) {
  const filled = h("span");
  filled.style.width = percent(Math.min(Math.max(share, 0), 1));
  return h("span.bar", { "aria-hidden": "true" }, filled);
}

/** Labelled bars for `[label, share]` rows. */
export function bars(rows) {
  const row = ([label, share]) => [h("dt", label), h("dd", bar(share), h("span.number", percent(share)))];
  return h("dl.bars", rows.map(row));
}

export function quotation(text, document) {
  return h("blockquote", text, document && h("cite", document));
}

// The search box: suggestions as one types, arrow keys to choose, and "/" to get there.

import { get } from "./api.js";
import { count, h, navigate, route, termRoute } from "./dom.js";

const PAUSE = 120; // milliseconds without typing, before asking

export function startSearch() {
  const field = document.getElementById("query");
  const list = document.getElementById("suggestions");
  let terms = [];
  let chosen = -1;
  let timer;

  function draw() {
    const option = (term, index) =>
      h(
        "li",
        {
          id: `suggestion-${index}`,
          role: "option",
          "aria-selected": String(index === chosen),
          // Before the field loses the focus and the list closes.
          onmousedown: () => go(termRoute(term.spelling)),
        },
        term.spelling,
        h("span.number", term.count ? count(term.count) : ""),
      );
    list.replaceChildren(...terms.map(option));
    list.hidden = !terms.length;
    field.ariaExpanded = String(!list.hidden);
    field.setAttribute("aria-activedescendant", chosen < 0 ? "" : `suggestion-${chosen}`);
  }

  function offer(found) {
    [terms, chosen] = [found, -1];
    draw();
  }

  function go(address) {
    field.value = "";
    offer([]);
    navigate(address);
  }

  async function suggest() {
    const q = field.value;
    const found = q.trim() ? await get("search", { q, limit: 8 }).catch(() => null) : null;
    if (q === field.value && document.activeElement === field) offer(found?.terms ?? []);
  }

  field.addEventListener("input", () => {
    chosen = -1;
    clearTimeout(timer);
    timer = setTimeout(suggest, PAUSE);
  });
  field.addEventListener("blur", () => offer([]));
  field.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") offer([]);
    if (!step || !terms.length) return;
    event.preventDefault();
    chosen = (Math.max(chosen, step > 0 ? -1 : 0) + step + terms.length) % terms.length;
    draw();
  });
  field.form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (chosen >= 0) go(termRoute(terms[chosen].spelling));
    else if (field.value.trim()) go(route("term", { term: field.value.trim() }));
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest?.("input, textarea")) return;
    event.preventDefault();
    field.focus();
  });
}

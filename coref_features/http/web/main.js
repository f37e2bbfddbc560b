// Chooses the page from the address, and shows it or what went wrong.

import { hasToken, setToken } from "./api.js";
import { h } from "./dom.js";
import { overviewPage } from "./overview.js";
import { pairPage } from "./pair.js";
import { resolvePage } from "./resolve.js";
import { startSearch } from "./search.js";
import { termPage } from "./term.js";

const PAGES = new Map([
  ["term", termPage],
  ["pair", pairPage],
  ["resolve", resolvePage],
]);
const main = document.getElementById("main");
let latest = 0;

function tokenForm() {
  const field = h("input", { type: "password", name: "token", required: "", autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(field.value.trim());
    show();
  };
  return [
    h("h1", "This server needs its token"),
    hasToken() && h("p.error", { role: "alert" }, "The server refused that token. Check it, and try again."),
    h("form.fields", { onsubmit }, h("label", "Token", field), h("button", "Continue")),
  ];
}

function failure(error) {
  if (error.status === 401) return tokenForm();
  const retry = h("button", { onclick: () => show() }, "Try again");
  return [h("h1", "That did not work"), h("p.error", { role: "alert" }, error.message), retry];
}

async function show(event) {
  const turn = ++latest;
  const place = history.state?.place ?? 0;
  const [, name = "", query = ""] = location.hash.match(/^#\/(\w*)\??(.*)$/) ?? [];
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  }
  main.ariaBusy = "true";
  const page = PAGES.get(name) ?? overviewPage;
  const content = await page(new URLSearchParams(query)).catch(failure);
  if (turn !== latest) return; // the reader has moved on
  main.replaceChildren(h("div", content));
  main.ariaBusy = "false";
  document.title = `${main.querySelector("h1").textContent} · corefkb`;
  if (event) main.focus({ preventScroll: true });
  scrollTo(0, place);
}

// Pages arrive after the browser would have restored the reader's place, so each entry keeps its own.
history.scrollRestoration = "manual";
let saving;
function savePlace() {
  clearTimeout(saving);
  if (main.ariaBusy !== "true") history.replaceState({ place: scrollY }, "");
}
addEventListener("scroll", () => {
  clearTimeout(saving);
  saving = setTimeout(savePlace, 150); // browsers limit how often the state may change
});
addEventListener("click", savePlace, { capture: true });

addEventListener("hashchange", show);
startSearch();
show();

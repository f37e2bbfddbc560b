// Pointing at a mention outlines its chain. Choosing it, here or in the list, keeps the chain lit.
function mark(elements, name) {
  document.querySelectorAll(`.${name}`).forEach((element) => element.classList.remove(name));
  elements.forEach((element) => element?.classList.add(name));
}
const chainOf = (mention) =>
  mention ? mention.closest("article").querySelectorAll(`mark[data-chain="${mention.dataset.chain}"]`) : [];

function choose(mention) {
  const entry = document.getElementById(mention.dataset.entry);
  mark(chainOf(mention), "lit");
  mark([mention, entry], "chosen");
  if (entry) entry.closest("details").open = true;
  return entry;
}

document.addEventListener("mouseover", (event) => mark(chainOf(event.target.closest("mark")), "pointed"));
document.addEventListener("focusin", ({ target }) => {
  if (target.matches("mark")) choose(target)?.scrollIntoView({ block: "nearest" });
});
document.addEventListener("click", ({ target }) => {
  const heading = target.closest("summary")?.querySelector("mark");
  if (heading) choose(heading);
  const entry = target.closest("button")?.closest("li");
  const mention = entry && document.querySelector(`mark[data-entry="${entry.id}"]`);
  mention?.focus({ preventScroll: true });
  mention?.scrollIntoView({ block: "center" });
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") ["lit", "chosen"].forEach((name) => mark([], name));
  if (event.key !== "Enter" || !event.target.matches("mark")) return;
  event.preventDefault(); // or the same key would press the button
  choose(event.target).querySelector("button").focus();
});

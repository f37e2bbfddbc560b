// Pasted text, given back with its chains coloured and each link explained.

import { get, post } from "./api.js";
import { card, h, route } from "./dom.js";

const COLOURS = 8;
let draft =
  "Bach moved to Leipzig in 1723. The city had hired him to run its church music, and the " +
  "composer stayed there for the rest of his life. Anna Magdalena copied many of his scores. " +
  "She outlived him by ten years.";

const key = ({ start, end }) => `${start}-${end}`;

/** The text with a nested element for each mention. Offsets count code points. */
function marked(text, mentions, element) {
  const characters = [...text];
  const root = h("p.text");
  const open = [{ node: root, end: characters.length }];
  let at = 0;
  const advance = (to) => {
    open.at(-1).node.append(characters.slice(at, to).join(""));
    at = to;
  };
  const close = (before) => {
    while (open.length > 1 && open.at(-1).end <= before) {
      advance(open.at(-1).end);
      open.pop();
    }
  };
  for (const mention of mentions.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    close(mention.start);
    advance(mention.start);
    const node = open.at(-1).node.appendChild(element(mention));
    // One that crosses the end of another is cut short, since elements must nest.
    open.push({ node, end: Math.min(mention.end, open.at(-1).end) });
  }
  close(Infinity);
  advance(characters.length);
  return root;
}

function entityLine({ name, id, types = [] }) {
  const about = [types.slice(0, 3).join(", "), id].filter(Boolean).join(" · ");
  const named = id ? h("a", { href: route("term", { term: name }) }, name) : name;
  return about && h("p.about", "About ", h("strong", named), " ", h("span.quiet", about));
}

function explanation(mention, link) {
  if (!link) return h("p", h("strong", mention.text), " starts its chain.");
  const reason = ({ statement, weight, evidence }) =>
    h(
      "li.reason",
      h("h3", statement, weight !== null && h("span.number", `${weight < 0 ? "" : "+"}${weight.toFixed(2)}`)),
      evidence.map((line) => h("p.quiet", line)),
    );
  return [
    h(
      "p",
      h("strong", mention.text),
      " refers to ",
      h("strong", link.antecedent.text),
      h("span.quiet", `, with a score of ${link.score.toFixed(2)}.`),
    ),
    h("ul.plain", link.reasons.map(reason)),
  ];
}

function result(text, { chains, entities, links }) {
  if (!chains.length) return h("p", "No two mentions in this text were found to corefer.");
  const linkOf = new Map(links.map((link) => [key(link.anaphor), link]));
  const mentions = chains.flatMap((chain, number) => chain.map((each) => ({ ...each, number })));
  const why = h("div", { id: "why", "aria-live": "polite" });
  const nodes = new Map();

  function choose(mention) {
    for (const [each, node] of nodes) {
      node.classList.toggle("lit", each.number === mention.number);
      node.ariaPressed = String(each === mention);
    }
    const entity = entityLine(entities[mention.number]);
    why.replaceChildren(h("div", entity, explanation(mention, linkOf.get(key(mention)))));
  }

  function element(mention) {
    const onfocus = () => choose(mention);
    const attributes = { tabindex: 0, role: "button", "data-chain": mention.number + 1, onfocus };
    nodes.set(mention, h(`span.mention.colour-${mention.number % COLOURS}`, attributes));
    return nodes.get(mention);
  }

  const chainsCard = card(
    ["Chains", h("span.number", chains.length)],
    marked(text, mentions, element),
    h("p.quiet", "Click a mention, or reach it with Tab, to see why it was linked."),
  );
  choose(mentions.find((mention) => linkOf.has(key(mention))) ?? mentions[0]);
  return h("div.top", chainsCard, card("Why", why));
}

export async function resolvePage() {
  const { limits, models } = await get("catalogue");
  const output = h("div", { id: "result" });
  const button = h("button", "Resolve");
  const choice = h("select", { name: "model" }, models.map((name) => h("option", name)));
  const box = h("textarea", { rows: 6, oninput: () => (draft = box.value) }, draft);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
  });

  async function onsubmit(event) {
    event.preventDefault();
    if (output.ariaBusy === "true") return;
    const text = box.value;
    output.ariaBusy = "true";
    output.replaceChildren(h("p.quiet", { role: "status" }, "Reading… The first text also loads the parser."));
    try {
      output.replaceChildren(result(text, await post("resolve", { text, model: choice.value })));
    } catch (error) {
      output.replaceChildren(h("p.error", { role: "alert" }, error.message));
    }
    output.ariaBusy = "false";
  }

  const label = `English text, up to ${limits.text_characters.toLocaleString("en")} characters`;
  const fields = [h("label.wide", label, box), models.length > 1 && h("label.short", "Model", choice), button];
  return [h("h1", "Resolve a text"), h("form.fields", { onsubmit }, fields), output];
}

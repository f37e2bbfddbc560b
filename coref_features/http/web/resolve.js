// Pasted text, given back with its chains coloured and each link explained.

import { get, post } from "./api.js";
import { card, count, h, route } from "./dom.js";
import { glossary } from "./glossary.js";

const COLOURS = 8;
const PAUSE = 150; // milliseconds on a mention, before asking why
const EXAMPLE =
  "Bach moved to Leipzig in 1723. The city had hired him to run its church music, and the " +
  "composer stayed there for the rest of his life. Anna Magdalena copied many of his scores. " +
  "She outlived him by ten years.";

// What survives a reload, or a visit to another page: the draft, the result and the chosen mention.
const recall = (name) => JSON.parse(sessionStorage.getItem(`resolve-${name}`));
function remember(name, value) {
  try {
    sessionStorage.setItem(`resolve-${name}`, JSON.stringify(value));
  } catch {
    sessionStorage.removeItem(`resolve-${name}`); // too large to keep, and the old one would mislead
  }
}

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

function reasonList(reasons) {
  const reason = ({ statement, weight, evidence }) =>
    h(
      "li.reason",
      h("h3", statement, weight !== null && h("span.number", `${weight < 0 ? "" : "+"}${weight.toFixed(2)}`)),
      evidence.map((line) => h("p.quiet", line)),
    );
  const terms = h("details", h("summary.quiet", "Terms"), glossary(JSON.stringify(reasons)));
  return [h("ul.plain", reasons.map(reason)), terms];
}

function linkLine(mention, link) {
  if (!link) return h("p", h("strong", mention.text), " starts its chain.");
  const score = h("span.quiet", `, with a score of ${link.score.toFixed(2)}.`);
  return h("p", h("strong", mention.text), " refers to ", h("strong", link.antecedent.text), score);
}

function splitLine({ anaphor, antecedents }) {
  return h("p.quiet", `“${anaphor.text}” stands for ${antecedents.map(({ text }) => `“${text}”`).join(" and ")} together.`);
}

function result({ text, model, chains, entities, links, split_antecedents = [] }) {
  const splits = split_antecedents.map(splitLine);
  if (!chains.length) return h("div", h("p", "No two mentions in this text were found to corefer."), splits);
  const linkOf = new Map(links.map((link) => [key(link.anaphor), link]));
  const mentions = chains.flatMap((chain, number) => chain.map((each) => ({ ...each, number })));
  const why = h("div", { id: "why", "aria-live": "polite" });
  const nodes = new Map();
  let asking;

  /** Reasons cost more than links do, so the server is asked for those of one link. */
  async function reasonsFor(link, place) {
    try {
      if (!link.reasons.length) {
        const explain = [[link.anaphor.start, link.anaphor.end]];
        const reply = await post("resolve", { text, model, explain });
        link.reasons = reply.links.find(({ anaphor }) => key(anaphor) === key(link.anaphor))?.reasons ?? [];
      }
      place.replaceChildren(...reasonList(link.reasons));
    } catch (error) {
      place.replaceChildren(h("p.error", error.message));
    }
  }

  function choose(mention) {
    for (const [each, node] of nodes) {
      node.classList.toggle("lit", each.number === mention.number);
      node.ariaPressed = String(each === mention);
    }
    remember("chosen", key(mention));
    const link = linkOf.get(key(mention));
    const place = link && h("div", h("p.quiet", "Finding the reasons…"));
    why.replaceChildren(h("div", entityLine(entities[mention.number]), linkLine(mention, link), place));
    clearTimeout(asking);
    if (link) asking = setTimeout(reasonsFor, link.reasons.length ? 0 : PAUSE, link, place);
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
    splits,
    h("p.quiet", "Click a mention, or reach it with Tab, to see why it was linked."),
  );
  const chosen = recall("chosen");
  choose(mentions.find((each) => key(each) === chosen) ?? mentions.find((each) => linkOf.has(key(each))) ?? mentions[0]);
  const whyCard = card("Why", why);
  whyCard.classList.add("in-view");
  return h("div.top.resolved", chainsCard, whyCard);
}

export async function resolvePage() {
  const { limits, models } = await get("catalogue");
  const earlier = recall("result");
  const output = h("div", { id: "result" }, earlier && result(earlier));
  const button = h("button", "Resolve");
  const choice = h("select", { name: "model" }, models.map((name) => h("option", name)));
  const box = h("textarea", { rows: 6, oninput: () => remember("draft", box.value) }, recall("draft") ?? EXAMPLE);
  if (models.includes(earlier?.model)) choice.value = earlier.model;
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
  });

  async function onsubmit(event) {
    event.preventDefault();
    if (output.ariaBusy === "true") return;
    const [text, model] = [box.value, choice.value];
    const excess = [...text].length - limits.text_characters;
    if (excess > 0) {
      const message = `This text is ${count(excess)} characters too long for this server. Resolve it in parts, or with “corefkb resolve”.`;
      return output.replaceChildren(h("p.error", { role: "alert" }, message));
    }
    remember("draft", text);
    output.ariaBusy = "true";
    output.replaceChildren(h("p.quiet", { role: "status" }, "Reading… The first text also loads the parser."));
    try {
      const found = { ...(await post("resolve", { text, model, explain: false })), model };
      remember("result", found);
      remember("chosen", null);
      output.replaceChildren(result(found));
    } catch (error) {
      output.replaceChildren(h("p.error", { role: "alert" }, error.message));
    }
    output.ariaBusy = "false";
  }

  const label = `English text, up to ${count(limits.text_characters)} characters`;
  const fields = [h("label.wide", label, box), models.length > 1 && h("label.short", "Model", choice), button];
  return [h("h1", "Resolve a text"), h("form.fields", { onsubmit }, fields), output];
}

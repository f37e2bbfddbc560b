// The first page: what the knowledge base holds, and where to start.

import { get } from "./api.js";
import { card, count, h, route, termLink } from "./dom.js";

const KINDS = {
  terms: "terms",
  hypernym: "kind-of facts",
  instance: "instance-of facts",
  part: "part-of facts",
  profiles: "gender profiles",
  entities: "entities",
  aliases: "aliases",
  wiki_links: "category links",
  wordnet_synsets: "WordNet senses",
};
const PAIRS = [
  ["Bach", "the composer"],
  ["Israel", "the Jewish state"],
  ["the company", "it"],
];
const LONGEST_NOTICE = 120; // characters. WordNet's credit is its whole licence.

function source({ name, words, items, credit, licence }) {
  const notices = [credit, licence].filter(Boolean);
  const long = notices.filter((notice) => notice.length > LONGEST_NOTICE);
  const short = notices.filter((notice) => !long.includes(notice));
  const facts = [words && `${count(words)} words`, items && `${count(items)} items`, ...short];
  const inFull = long.length > 0 && h("details", h("summary.quiet", "Notice"), h("p.quiet", long.join(" ")));
  return h("li", h("strong", name), " ", h("span.quiet", facts.filter(Boolean).join(" · ")), inFull);
}

function layer({ name, words, facts, changed }) {
  const sizes = [words > 0 && `${count(words)} words`, `${count(facts)} facts`, changed && "changed since it was built on"];
  return h("li", h("strong", name), " ", h("span.quiet", sizes.filter(Boolean).join(" · ")));
}

export async function overviewPage() {
  const about = await get("stats");
  const tile = ([kind, label]) => about.kinds[kind] > 0 && h("li", h("strong", count(about.kinds[kind])), label);
  const pair = ([a, b]) => h("li", h("a", { href: route("pair", { a, b }) }, `${a} … ${b}`));
  return [
    h("h1", "What a resolver knows"),
    h("p.lead", "Kinds, parts, names and pronouns, mined from text", about.has_sentences ? ", with the sentences behind them." : "."),
    h("ul.tiles", Object.entries(KINDS).map(tile)),
    h(
      "div.grid",
      card("Look up a term", h("ul.chips", about.examples.map((term) => h("li", termLink(term))))),
      card("Explain a pair", h("ul.chips", PAIRS.map(pair))),
      about.layers.length > 0 && card("Layers, from the top", h("ol", about.layers.map(layer))),
    ),
    about.sources.length > 0 && card("Sources", h("ul.plain", about.sources.map(source))),
  ];
}

// A page for one term: its taxonomy, pronouns, neighbours and facts, with the evidence.

import { get } from "./api.js";
import { bar, bars, card, count, h, layerTag, percent, quotation, route, termLink } from "./dom.js";
import { drawTaxonomy } from "./taxonomy.js";

// For each relation, the heading when the term comes first, and when it comes second.
const HEADINGS = {
  instance: ["Is an instance of", "Instances"],
  hypernym: ["Is a kind of", "Kinds"],
  referred: ["Is referred to as “the …”", "Refers to"],
  part: ["Is a part of", "Parts"],
  member: ["Is a member of", "Members"],
  material: ["Is a material of", "Materials"],
  subject: ["Is the subject of", "Subjects"],
  object: ["Is the object of", "Objects"],
  possessor: ["Owns", "Owners"],
  associated: ["Occurs near"],
  follows: ["Follows a mention of", "Is followed by “The …”"],
  contrast: ["Alternatives"],
  subject_subject: ["Its subject is later the subject of", "Its subject was earlier the subject of"],
  subject_object: ["Its subject is later the object of", "Its object was earlier the subject of"],
  object_subject: ["Its object is later the subject of", "Its subject was earlier the object of"],
  object_object: ["Its object is later the object of", "Its object was earlier the object of"],
};
const ATTRIBUTES = { type: "is a", country: "country", place: "place", field: "field" };
const LIKELY = 0.5;
const BELOW = 7;
const PAGE = 50; // facts
const PRONOUNS = { masculine: "he", feminine: "she", neuter: "it", plural: "they" };

function evidence({ source, layer, pattern, count: times, sentence, document }) {
  const origin = h("p.quiet", `${count(times)}× “${pattern}” in ${layer ? `${layer}/` : ""}${source}`);
  return [origin, sentence && quotation(sentence, document)];
}

/** One sentence may have matched several patterns. */
function distinct(found) {
  const isNew = (each, index) => found.findIndex(({ sentence }) => sentence === each.sentence) === index;
  return found.filter((each, index) => !each.sentence || isNew(each, index));
}

/** The term's kinds, with room left for a few instances. */
function withInstances(below, sections) {
  const kinds = below.branches.filter(({ relation }) => relation !== "instance");
  const facts = sections.find(({ relation, reverse }) => relation === "instance" && reverse)?.facts ?? [];
  const instances = facts.map(({ term, relation, confidence }) => ({ name: term, relation, confidence }));
  return [...kinds.slice(0, BELOW - Math.min(instances.length, 3)), ...instances].slice(0, BELOW);
}

function factsCard(term, { relation, reverse, total, facts }) {
  const heading = HEADINGS[relation]?.[Number(reverse)];
  const row = (fact) => {
    const word = reverse ? fact.term : fact.other;
    const score = h("span.number", fact.confidence.toFixed(2));
    const layers = [...new Set(fact.evidence.map(({ layer }) => layer))];
    const summary = h("summary", h("span.word", word), layers.map(layerTag), bar(fact.confidence), score);
    const from = (layer) => distinct(fact.evidence.filter((each) => each.layer === layer)).slice(0, 2);
    return h("details", summary, layers.flatMap(from).map(evidence), h("p", "Go to ", termLink(word)));
  };
  const list = h("div", facts.map(row));
  let offset = 0; // the first few leave out doubtful facts, so the whole list starts afresh
  async function onclick() {
    more.disabled = true;
    try {
      const page = await get("facts", { term, relation, reverse, offset, limit: PAGE });
      if (!offset) list.replaceChildren();
      list.append(...page.facts.map(row));
      offset += page.facts.length;
      more.textContent = `Show more (${count(total - offset)} left)`;
      more.hidden = offset >= total || !page.facts.length;
    } catch (error) {
      more.textContent = `Try again: ${error.message}`;
    }
    more.disabled = false;
  }
  const more = h("button.more", { onclick, hidden: total <= facts.length && "" }, "Show more");
  return heading && card([heading, h("span.number", count(total))], list, more);
}

function profileCard(profile, cues) {
  if (profile.masculine === null) return null;
  const classes = Object.entries(profile.classes).sort((a, b) => b[1] - a[1]);
  // The counts are of pronouns alone, and the cues may be of animacy or class.
  const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);
  const seen = Math.max(total(Object.values(profile.counts)), total(cues.map(({ times }) => times)));
  const basis = profile.basis === "phrase" ? "" : `, by its ${profile.basis} “${profile.matched}”`;
  const cue = (each) => evidence({ ...each, pattern: `${each.pattern}: ${each.value}`, count: each.times });
  return card(
    "Gender and animacy",
    bars(Object.entries(PRONOUNS).map(([gender, word]) => [word, profile[gender]])),
    bars([["animate", profile.animate], ...classes.filter(([, share]) => share >= 0.1).slice(0, 2)]),
    cues.length
      ? h("details", h("summary.quiet", `From ${count(seen)} observation${seen === 1 ? "" : "s"}${basis}`), cues.slice(0, 5).map(cue))
      : h("p.quiet", `Inferred${basis}.`),
  );
}

function entitiesCard(entities) {
  const entity = ({ id, name, prior, item, synset, semantic_class, gender, aliases, facts, layer }) => {
    const chip = (fact) =>
      h(
        "li",
        { title: [fact.confidence.toFixed(2), ...fact.sources, fact.layer].filter(Boolean).join(", ") },
        h("a", { href: route("term", { term: fact.value }) }, fact.value, fact.layer !== layer && ` (${fact.layer})`),
      );
    const row = ([attribute, label]) => {
      const likely = facts.filter((fact) => fact.attribute === attribute && fact.confidence >= LIKELY);
      return likely.length > 0 && [h("dt", label), h("dd", h("ul.chips", likely.slice(0, 6).map(chip)))];
    };
    const otherIds = [item, synset].filter((other) => !id.endsWith(other));
    return h(
      "li.entity",
      h("h3", name),
      h("div.prior", bar(prior), h("span.number", prior < 0.005 ? "<1%" : percent(prior)), layerTag(layer)),
      h("p.quiet", [semantic_class, PRONOUNS[gender], id, ...otherIds].filter(Boolean).join(" · ")),
      h(
        "dl",
        Object.entries(ATTRIBUTES).map(row),
        aliases.length > 0 && [h("dt", "also"), h("dd", aliases.join("; "))],
      ),
    );
  };
  const heading = ["Senses", h("span.number", "how often each is meant")];
  return entities.length > 0 && card(heading, h("ul.entities", entities.map(entity)));
}

function neighboursCard(neighbours) {
  const chip = ({ other, similarity, contexts }) =>
    h("li", { title: [`similarity ${similarity.toFixed(2)}`, ...contexts].join("\n") }, termLink(other));
  return neighbours.length > 0 && card("Used like", h("ul.chips", neighbours.map(chip)));
}

function sensesCard(senses) {
  const sense = ({ synonyms, gloss, hypernyms }) =>
    h("li", h("strong", synonyms.join(", ")), gloss && `: ${gloss}`, h("div.quiet", hypernyms.join(" › ")));
  return senses.length > 0 && card("WordNet", h("ol", senses.slice(0, 6).map(sense)));
}

function pagesCard(pages) {
  const page = ({ title, prior, aliases, categories }) =>
    h(
      "li",
      h("strong", title),
      prior !== null && h("span.quiet", ` ${percent(prior)}`),
      aliases.length > 0 && h("div.quiet", `also ${aliases.slice(0, 6).join(", ")}`),
      categories.length > 0 &&
        h("ul.chips", categories.slice(0, 8).map((each) => h("li", termLink(`Category:${each.title}`)))),
    );
  return pages.length > 0 && card("Wikipedia", h("ul.plain", pages.map(page)));
}

function correctionsCard(corrections) {
  const row = ({ action, relation, term, other, value, note, layer }) =>
    h("li", `${action} ${relation}: ${term}, ${other ?? value} `, h("span.quiet", note), " ", layerTag(layer));
  return corrections.length > 0 && card("Corrections", h("ul.plain", corrections.map(row)));
}

function unknownPage(typed, suggestions) {
  const links = suggestions.map((each) => h("li", termLink(each.spelling)));
  return [
    h("h1", `Nothing is known of “${typed}”`),
    links.length > 0 && card("Did you mean", h("ul.chips", links)),
  ];
}

export async function termPage(parameters) {
  let found;
  try {
    found = await get("term", parameters);
  } catch (error) {
    if (error.status !== 404) throw error;
    return unknownPage(parameters.get("term"), error.body.suggestions);
  }
  const { term, above } = found;
  const below = withInstances(found.below, found.sections);
  const order = ({ relation }) => Object.keys(HEADINGS).indexOf(relation);
  return [
    h("h1.term", term.spelling),
    h(
      "p.lead",
      term.is_name ? "A name" : "A common word",
      term.count > 0 && `, used ${count(term.count)} times`,
      found.other_readings.map((other, index) => [index ? ", " : ". See also ", termLink(other.spelling)]),
    ),
    term.is_name && entitiesCard(found.entities),
    h(
      "div.top",
      above.branches.length + below.length > 0 && card("Taxonomy", drawTaxonomy(above, below)),
      profileCard(found.profile, found.cues),
    ),
    correctionsCard(found.corrections),
    neighboursCard(found.neighbours),
    h(
      "div.grid",
      found.sections.sort((a, b) => order(a) - order(b)).map((section) => factsCard(term.spelling, section)),
      sensesCard(found.senses),
      pagesCard(found.pages),
    ),
    !term.is_name && entitiesCard(found.entities),
  ];
}

// The field's terms, in plain words, for the pages that use them.

import { card, h } from "./dom.js";

const TERMS = [
  [/antecedent|anaphor/i, "Antecedent, anaphor", "The earlier mention of a thing, and the later one that refers back to it."],
  [/ppmi|\bpmi\b/i, "PPMI", "Positive pointwise mutual information: how much more often two words meet than chance would have it. 0 is no more often."],
  [/cosine/i, "Cosine", "How alike the contexts of two words are. 1 is the same, and 0 unrelated."],
  [/hypernym|hyponym/i, "Hypernym, hyponym", "The broader word and the narrower: “animal” and “dog”."],
  [/svd|smoothed/i, "Smoothed, SVD", "Estimated from similar words, where the pair itself was seldom or never seen."],
  [/synset|wordnet/i, "WordNet, synset", "A dictionary of English, and one of its senses with the words that share it."],
  [/wu.palmer|resnik|\blin\b|leacock|jiang/i, "Wu-Palmer, Resnik, Lin", "Measures of how near two senses lie in a taxonomy, named after their authors."],
  [/is later an? (subject|object)/i, "Role", "A mention's place with its verb, subject or object. The subject of a passive counts as its object: one who “is arrested” is an object of “arrest”."],
  [/hobbs/i, "Hobbs's order", "The order in which a classic algorithm searches the sentences for a pronoun's antecedent."],
  [/encoder/i, "Encoder", "A pretrained language model, which reads the words around each mention."],
  [/"weight"/, "Weight", "What a reason adds to the link's log odds. Each +1 makes it about 2.7 times as likely against the alternatives."],
];

/** Those that occur in `text`. */
export function glossary(text) {
  const used = TERMS.filter(([pattern]) => pattern.test(text));
  return h("dl.glossary", used.map(([, term, meaning]) => [h("dt", term), h("dd", meaning)]));
}

export const glossaryCard = (text) => card("Terms on this page", glossary(text));

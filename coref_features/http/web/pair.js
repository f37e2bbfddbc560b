// A pair of mentions: the facts that tie them, and the row of features that a resolver gets.

import { get, post } from "./api.js";
import { bar, card, h, navigate, quotation, route, termLink } from "./dom.js";
import { glossaryCard } from "./glossary.js";

const GROUPS = {
  wordnet: "WordNet",
  wikipedia: "Wikipedia",
  mined: "Mined",
  agreement: "Agreement",
  context: "Context",
  entity: "Entity",
  referred: "Referred to as",
  stated: "Stated in the text",
  corrected: "Corrections",
  roles: "Roles",
};

function pairForm(a, b, firstVerb, verb) {
  const field = (label, name, value, more) =>
    h("label", label, h("input", { name, value, maxlength: 1000, autocapitalize: "off", ...more }));
  const onsubmit = (event) => {
    event.preventDefault();
    navigate(route("pair", new FormData(event.target)));
  };
  return h(
    "form.fields",
    { onsubmit },
    field("Antecedent", "a", a, { required: "" }),
    field("Anaphor", "b", b, { required: "" }),
    field("Its verb, if it is a subject", "verb", verb, { placeholder: "optional" }),
    field("The antecedent's verb, likewise", "first_verb", firstVerb, { placeholder: "optional" }),
    h("button", "Explain"),
  );
}

function reading({ text, kind, terms }) {
  const links = terms.map((term, index) => [index ? ", " : " is looked up as ", termLink(term)]);
  const otherwise = kind === "pronoun" ? " is a pronoun" : " is not among the terms";
  return [h("strong", text), terms.length ? links : otherwise, ". "];
}

function reason({ group, statement, detail, path, examples, direct }) {
  return h(
    direct ? "li.reason.direct" : "li.reason",
    h("h3", statement, h("span.tag", GROUPS[group] ?? group)),
    path.length > 0 && h("p.path", path.join(" › ")),
    detail && h("p.quiet", detail),
    examples.slice(0, 2).map((example) => quotation(example.text, example.document)),
  );
}

function groupCard(group, features, values) {
  const known = features.filter(({ name }) => values[name] !== null);
  const row = ({ name, range, meaning }) => {
    const value = values[name];
    return h(
      value ? "details" : "details.quiet",
      h(
        "summary",
        h("code.word", name.slice(group.length + 1)),
        /\b1$/.test(range) && bar(value),
        h("span.number", value.toFixed(2)),
      ),
      h("p.quiet", `${meaning} Range: ${range}.`),
    );
  };
  const share = h("span.number", `${known.length} of ${features.length} known`);
  return known.length > 0 && card([GROUPS[group] ?? group, share], known.map(row));
}

export async function pairPage(parameters) {
  const a = parameters.get("a") ?? "Bach";
  const b = parameters.get("b") ?? "the composer";
  const verb = parameters.get("verb") ?? "";
  const firstVerb = parameters.get("first_verb") ?? "";
  const antecedent = firstVerb ? { text: a, verb: firstVerb, role: "subject" } : a;
  const anaphor = verb ? { text: b, verb, role: "subject" } : b;
  const [found, catalogue] = await Promise.all([post("explain", { antecedent, anaphor }), get("catalogue")]);
  const groups = Map.groupBy(catalogue.pair_features, (feature) => feature.group);
  return [
    h("h1", "Explain a pair"),
    pairForm(a, b, firstVerb, verb),
    h("p.quiet", reading(found.antecedent), reading(found.anaphor)),
    h(
      "div.top",
      card(
        "Why",
        !found.reasons.some((each) => each.direct) && h("p", "No fact ties them directly."),
        h("ul.plain", found.reasons.map(reason)),
      ),
      h("div", [...groups].map(([group, features]) => groupCard(group, features, found.features))),
    ),
    glossaryCard(JSON.stringify([found.reasons, catalogue.pair_features])),
  ];
}

// Phrases that the reviewer removes wherever they stand.

import { groupBy } from "./dom.js";
import { allMentions, allSources, append, decide, state } from "./model.js";
import { findInText, findTerm, tokensOf } from "./search.js";

// Each is the place of a finding: a page's words, or bytes of a part.
export function placesOf(review, term) {
  if (!review.pages) return findInText(review, term);
  return findTerm(review, term)
    .flatMap((match) => [...groupBy(match, (token) => token.page)])
    .map(([page, tokens]) => ({ page, text: term, words: [...new Set(tokens.map(({ word }) => word))] }));
}

const holds = (finding, place) =>
  place.words
    ? finding.page === place.page && place.words.every((word) => finding.words?.includes(word))
    : finding.part === place.part && finding.start <= place.start && finding.start + finding.text.length >= place.start + place.text.length;

// `like` has the new findings' type and identity. A finding that has the place already is `onKnown`'s.
function removeFrom(sources, term, like, onKnown) {
  for (const { review } of sources) {
    const added = [];
    for (const place of placesOf(review, term)) {
      const known = [...review.findings, ...added].find((finding) => holds(finding, place));
      if (known) onKnown(known);
      else added.push({ accept: true, ...like, ...place });
    }
    if (added.length) append(review, "findings", ...added);
  }
}

const likeTerm = (term) => ({ type: "personal", identity: tokensOf(term).join(""), rule: "reviewer", score: 1 });

export function removeTerm(term, sources = allSources()) {
  if (!state.rules.terms.includes(term)) append(state.rules, "terms", term);
  removeFrom(sources, term, likeTerm(term), (known) => decide(known, true));
}

// Keeping every mention of a term takes it back.
export function standingTerms() {
  const kept = groupBy(allMentions(), ({ finding }) => finding.identity);
  return state.rules.terms.filter((term) => kept.get(likeTerm(term).identity)?.some(({ finding }) => finding.accept) ?? true);
}

// What only a later file has shown to be a name or a number must go from the earlier ones too.
export function spreadValues(mentions, sources) {
  const SHORTEST = 4;
  const isSure = ({ finding }) => finding.accept && ["label", "pattern", "detector"].includes(finding.rule) && finding.score > 0.8;
  for (const [text, [{ finding }]] of groupBy(mentions.filter(isSure), (one) => one.finding.text)) {
    const like = { type: finding.type, identity: finding.identity, rule: "repeat", score: 0.8 };
    if (text.length >= SHORTEST) removeFrom(sources, text, like, () => {});
  }
}

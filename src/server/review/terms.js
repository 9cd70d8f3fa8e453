// The terms that the reviewer has removed, which also go from the files that are read later.

import { groupBy } from "./dom.js";
import { findTerm, tokensOf } from "./search.js";

// Gives the findings that now cover the term.
function removeFrom(review, term) {
  const common = { accept: true, type: "personal", text: term, identity: tokensOf(term).join("") };
  return findTerm(review, term)
    .flatMap((match) => [...groupBy(match, (token) => token.page)])
    .map(([page, tokens]) => {
      const words = [...new Set(tokens.map(({ word }) => word))];
      const twin = review.findings.find((one) => one.page === page && `${one.words}` === `${words}`);
      if (twin) return Object.assign(twin, { accept: true });
      review.findings.push({ ...common, page, words });
      return review.findings.at(-1);
    });
}

export class RemovedTerms {
  #findings = new Map();

  add(term, reviews) {
    this.#findings.set(term, reviews.flatMap((review) => removeFrom(review, term)));
  }

  // Unticking every mention of a term takes it back.
  standing() {
    return [...this.#findings].filter(([, all]) => all.some(({ accept }) => accept)).map(([term]) => term);
  }

  applyTo(review) {
    for (const term of this.standing())
      this.#findings.set(term, this.#findings.get(term).concat(removeFrom(review, term)));
  }
}

// Finds a term in the words of a findings file, whatever its case, accents and punctuation.

const VARIANTS = { "\u064a": "\u06cc", "\u0649": "\u06cc", "\u0643": "\u06a9" };

export const tokensOf = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}\u0640]/gu, "")
    .replace(/[\u064a\u0649\u0643]/g, (letter) => VARIANTS[letter])
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16)
    .match(/\p{Script=Han}|\p{L}+|\p{N}+/gu) ?? [];

function readingOrder(page) {
  const order = new Set();
  const visit = (node) => {
    for (const [, , word] of node.spans ?? []) order.add(word);
    for (const [key, inner] of Object.entries(node)) {
      if (key !== "spans" && typeof inner === "object" && inner) visit(inner);
    }
  };
  visit(page.blocks ?? []);
  page.words.forEach((_, word) => order.add(word));
  return [...order];
}

const indexes = new WeakMap();

function indexOf(review) {
  if (!indexes.has(review)) {
    const tokens = review.pages.flatMap((page) =>
      readingOrder(page).flatMap((word) =>
        tokensOf(page.words[word][0]).map((token) => ({ token, page: page.page, word })),
      ),
    );
    indexes.set(review, tokens);
  }
  return indexes.get(review);
}

// Each match is a list of {page, word}. The term may be parted anywhere, as at a line's end.
export function findTerm(review, term) {
  const wanted = tokensOf(term).join("");
  const tokens = indexOf(review);
  const matches = [];
  for (let first = 0; wanted && first < tokens.length; ++first) {
    let [end, length] = [first, 0];
    while (end < tokens.length && wanted.startsWith(tokens[end].token, length))
      length += tokens[end++].token.length;
    if (length < wanted.length) continue;
    matches.push(tokens.slice(first, end));
    first = end - 1;
  }
  return matches;
}

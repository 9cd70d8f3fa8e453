// Finds a term in the words of a findings file, whatever its case, accents and punctuation.

import { byteLength, textPartsOf } from "./parts.js";

const VARIANTS = { "\u064a": "\u06cc", "\u0649": "\u06cc", "\u0643": "\u06a9" };

export const tokensOf = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}\u0640]/gu, "")
    .replace(/[\u064a\u0649\u0643]/g, (letter) => VARIANTS[letter])
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => digit.charCodeAt(0) % 16)
    .match(/\p{Script=Han}|\p{L}+|\p{N}+/gu) ?? [];

// The words of each paragraph, cell and field, in reading order.
function runsOf(node, takesFurniture) {
  if (typeof node !== "object" || !node || (node.furniture && !takesFurniture)) return [];
  const { spans, ...parts } = node;
  const inner = Object.values(parts).flatMap((part) => runsOf(part, takesFurniture));
  return spans?.length ? [spans.map(([, , word]) => word), ...inner] : inner;
}

const tokensIn = (page, words) =>
  [...new Set(words)].flatMap((word) =>
    tokensOf(page.words[word][0]).map((token) => ({ token, page: page.page, word })),
  );

// Footnotes, and a header or footer that the layout left in the text, may stand in a sentence's way.
function seamsOf(first, second) {
  const RUNS_AT_AN_EDGE = 4;
  const ends = runsOf(first.blocks, false).slice(-RUNS_AT_AN_EDGE);
  const starts = runsOf(second.blocks, false).slice(0, RUNS_AT_AN_EDGE);
  const after = starts.map((start) => tokensIn(second, start));
  return ends.map((end) => tokensIn(first, end)).flatMap((before) => after.map((rest) => [...before, ...rest]));
}

const indexes = new WeakMap();

function indexOf(review) {
  if (!indexes.has(review)) {
    const { pages } = review;
    indexes.set(review, {
      pages: pages.map((page) => tokensIn(page, [...runsOf(page.blocks, true).flat(), ...page.words.keys()])),
      seams: pages.slice(1).flatMap((page, i) => seamsOf(pages[i], page)),
    });
  }
  return indexes.get(review);
}

function matchesIn(tokens, wanted) {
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

// Each match is a list of {page, word}. The term may be parted anywhere, as at a page's end.
export function findTerm(review, term) {
  const wanted = tokensOf(term).join("");
  const { pages, seams } = indexOf(review);
  const search = (tokens) => matchesIn(tokens, wanted);
  const parted = seams.flatMap(search).filter((match) => match[0].page !== match.at(-1).page);
  return [...pages.flatMap(search), ...parted].sort(([a], [b]) => a.page - b.page);
}

function textTokensOf(part) {
  const tokens = [];
  let [done, bytes] = [0, 0];
  for (const { 0: word, index } of part.text.matchAll(/\p{Script=Han}|[\p{L}\p{M}]+|\p{N}+/gu)) {
    bytes += byteLength(part.text.slice(done, index));
    done = index;
    const token = tokensOf(word).join("");
    if (token) tokens.push({ token, index, end: index + word.length, start: bytes });
  }
  return tokens;
}

// The same in a file without pages. Each match is {part, start, text}.
export function findInText(review, term) {
  const wanted = tokensOf(term).join("");
  return textPartsOf(review).flatMap((part) => {
    if (!indexes.has(part)) indexes.set(part, textTokensOf(part));
    return matchesIn(indexes.get(part), wanted)
      .map((match) => ({ part: part.part, start: match[0].start, text: part.text.slice(match[0].index, match.at(-1).end) }))
      .filter(({ start, text }) => start >= part.body[0] && start < part.body[1] && !/[\x1e\x1f]/.test(text));
  });
}

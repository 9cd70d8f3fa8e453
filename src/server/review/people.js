// Decisions on a person, which hold in all files, also in those that are added later.

import { groupBy } from "./dom.js";
import { allMentions, append, decide, docOf, remove, set, state } from "./model.js";
import { sliceOf, textPartsOf } from "./parts.js";
import { tokensOf } from "./search.js";

const isPerson = ({ finding }) => finding.type === "person";
const FACTS = ["health", "pay", "ethnic_origin", "belief", "political_opinion", "trade_union", "sex_life", "criminal_record"];
const wordsOf = (identity) => tokensOf(identity.replace(/ \(.*\)$/, ""));
const isPartOf = (form, name) => form.every((word) => name.some((other) => other === word || other[0] === word));

// Each has its `identity`, its fullest `name` and its `mentions`.
export function allPeople() {
  return [...groupBy(allMentions().filter(isPerson), ({ finding }) => finding.identity)].map(([identity, mentions]) => {
    const rank = (text) => tokensOf(text).join("").length - (text.includes(",") ? 0.5 : 0);
    const forms = [...new Set(mentions.map(({ finding }) => finding.text))];
    const name = forms.reduce((a, b) => (rank(b) > rank(a) ? b : a));
    return { identity, name, forms, mentions };
  });
}

export const isKept = (identity) => state.rules.kept.includes(identity);

function isAddressOf(finding, name) {
  const own = finding.type === "email" && tokensOf(finding.text.split("@")[0]).join("");
  return name.length > 1 && [name[0] + name.at(-1), name.at(-1) + name[0]].includes(own);
}

const isTheirs = (finding, identity) =>
  (finding.type === "person" ? finding.identity : finding.about) === identity || isAddressOf(finding, wordsOf(identity));

// The server gave a part of a name to this person before it knew of a namesake in a later file.
function hasLaterNamesake({ source, finding }, namesakes) {
  const form = tokensOf(finding.text);
  return namesakes.some(({ words, batch }) => batch > docOf(source).batch && form.length < words.length && isPartOf(form, words));
}

function applyKeeping(identity, mentions) {
  const name = wordsOf(identity);
  const namesakes = allPeople()
    .filter((other) => other.identity !== identity && !isKept(other.identity))
    .map((other) => ({
      words: wordsOf(other.identity),
      batch: Math.min(...other.mentions.map(({ source }) => docOf(source).batch)),
    }))
    .filter(({ words }) => words.some((word) => name.includes(word)));
  const theirSources = new Set(allMentions().filter((one) => isPerson(one) && one.finding.identity === identity).map(({ source }) => source));
  for (const mention of mentions) {
    const { finding, source } = mention;
    const isOwn = isTheirs(finding, identity);
    const form = isPerson(mention) ? wordsOf(finding.identity) : [];
    const isDoubtful = isOwn
      ? isPerson(mention) && hasLaterNamesake(mention, namesakes)
      : form.length > 0 && form.join() !== name.join() && isPartOf(form, name) && !finding.identity.endsWith("male)");
    if (isDoubtful && !finding.reviewed) {
      set(finding, "accept", true);
      set(finding, "flag", "shared_name");
    } else if (FACTS.includes(finding.type) && !finding.about) {
      // The server could not tell whose it is.
      if (finding.accept && !finding.reviewed && theirSources.has(source)) set(finding, "flag", "sensitive");
    } else if (isOwn && finding.accept) {
      set(finding, "accept", false);
      set(finding, "flag", undefined);
    } else if (isOwn && finding.flag) {
      set(finding, "wasFlagged", finding.flag);
      set(finding, "flag", undefined);
    }
  }
}

export function keepPerson(identity) {
  if (!isKept(identity)) append(state.rules, "kept", identity);
  applyKeeping(identity, allMentions());
}

export function removePerson(identity) {
  remove(state.rules, "kept", (one) => one === identity);
  for (const { finding } of allMentions()) {
    if (!isTheirs(finding, identity) || finding.accept) continue;
    if (finding.wasFlagged) set(finding, "flag", finding.wasFlagged);
    else if (!finding.flag) decide(finding, true);
  }
}

function rename(from, into, mentions) {
  for (const { finding } of mentions) {
    if (finding.about === from) set(finding, "about", into);
    if (finding.type !== "person" || finding.identity !== from) continue;
    set(finding, "identity", into);
    decide(finding, !isKept(into));
  }
}

export function mergePeople(from, into) {
  set(state.rules, "merged", { ...state.rules.merged, [from]: into });
  if (isKept(from)) removePerson(from);
  rename(from, into, allMentions());
  if (isKept(into)) keepPerson(into);
}

// Of two findings on one page or in one part.
function shareLine(review, a, b) {
  if (a.page) {
    const [first, second] = [a, b].map(({ words }) => review.pages[a.page - 1].words[words?.[0]]);
    if (!first || !second) return false;
    const [, , y, , , angle, size] = first;
    return angle === 0 && Math.abs(y - second[2]) < size / 2;
  }
  const between = sliceOf(textPartsOf(review)[a.part], Math.min(a.start, b.start), Math.max(a.start, b.start));
  return !/[\x1e\n]/.test(between);
}

// The mentions become another person, who goes. So does what stands with them on a page or in a part,
// unless its line has only the person who is left.
export function splitPerson(identity, mentions) {
  const taken = new Set(allPeople().map((person) => person.identity));
  let number = 2;
  while (taken.has(`${identity} (${number})`)) ++number;
  const leaving = new Set(mentions.map(({ finding }) => finding));
  const names = allMentions().filter((one) => isPerson(one) && one.finding.identity === identity);
  const goesAlong = ({ source, finding }) => {
    const near = names.filter((one) => one.source === source && one.finding.page === finding.page && one.finding.part === finding.part);
    const isLeaving = (one) => leaving.has(one.finding);
    if (!near.some(isLeaving)) return false;
    const inLine = near.filter((one) => shareLine(source.review, one.finding, finding));
    return inLine.length === 0 || inLine.some(isLeaving);
  };
  for (const { finding } of allMentions().filter((one) => one.finding.about === identity && goesAlong(one))) {
    set(finding, "about", undefined);
    if (isKept(identity) && !finding.wasFlagged) decide(finding, true);
  }
  rename(identity, `${identity} (${number})`, mentions);
}

// For the mentions of files that have just been read.
export function applyToNew(mentions) {
  for (const [from, into] of Object.entries(state.rules.merged)) rename(from, into, mentions);
  for (const identity of state.rules.kept) applyKeeping(identity, allMentions().filter(({ finding }) => !finding.reviewed));
}

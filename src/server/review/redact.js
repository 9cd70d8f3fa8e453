// Reviewing a file's findings. The decisions are edits of its findings file, here called a review.

import { fieldsOf } from "./api.js";
import { byId, counted, element, fill, groupBy, save } from "./dom.js";
import { describeReason, FindingsList, openFlags } from "./findings.js";
import { Overlay } from "./overlay.js";
import { findTerm } from "./search.js";
import { showPages } from "./sheets.js";
import { RemovedTerms } from "./terms.js";

const terms = new RemovedTerms();
let shown = null;

function listFindings() {
  const { review, reviews, overlays, marks } = shown;
  for (const finding of review.findings) {
    if (!marks.has(finding)) marks.set(finding, overlays[finding.page - 1].addFinding(finding));
  }
  new FindingsList(review, reviews, marks, (summary) => (byId("status").textContent = summary), addBox);
}

function markBox(rectangle) {
  const { review, overlays, marks } = shown;
  const mark = overlays[rectangle.page - 1].addBox(rectangle, () => {
    review.rectangles.splice(review.rectangles.indexOf(rectangle), 1);
    mark.remove();
    listFindings();
    byId("add-box").focus();
  });
  marks.set(rectangle, mark);
  return mark;
}

function addBox(page, box) {
  const rectangle = { page, box };
  shown.review.rectangles.push(rectangle);
  markBox(rectangle).focus();
  listFindings();
}

function addBoxInView() {
  const isPastMiddle = ({ svg }) => svg.getBoundingClientRect().bottom > innerHeight / 2;
  const overlay = shown.overlays.find(isPastMiddle) ?? shown.overlays.at(-1);
  addBox(overlay.page.page, overlay.boxInView());
}

function showMatches() {
  const term = byId("term").value;
  const matches = findTerm(shown.review, term);
  const byPage = groupBy(matches.flat(), ({ page }) => page);
  for (const overlay of shown.overlays)
    overlay.showMatches([...new Set(byPage.get(overlay.page.page)?.map(({ word }) => word))]);
  if (matches.length) shown.overlays[matches[0][0].page - 1].matches.firstChild.scrollIntoView({ block: "nearest" });
  const all = shown.reviews.reduce((sum, review) => sum + findTerm(review, term).length, 0);
  const elsewhere = all > matches.length ? ` + ${all - matches.length} in other files` : "";
  byId("matches").textContent = term ? counted(matches.length, "match", "matches") + elsewhere : "";
  byId("remove-term").disabled = all === 0;
}

function removeTerm(event) {
  event.preventDefault();
  terms.add(byId("term").value.trim(), shown.reviews);
  byId("term").value = "";
  showMatches();
  listFindings();
}

function onKey(event) {
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  if (!shown || !byId("side").offsetParent || isTyping) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [...byId("side").querySelectorAll(".stop input, .stop button:first-of-type")];
  const isNext = (stop) => event.target.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
  const actions = {
    j: () => (stops.find(isNext) ?? stops[0])?.focus(),
    k: () => (stops.findLast((stop) => stop !== event.target && !isNext(stop)) ?? stops.at(-1))?.focus(),
    b: addBoxInView,
    "/": () => byId("term").focus(),
  };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

function findingsFileOf(review) {
  const flags = openFlags(review).map(({ isLeft, ...flag }) => flag);
  return new File([JSON.stringify({ ...review, flags })], "findings.json");
}

const fieldsOfAll = ([first, ...others]) => [...fieldsOf(first), ...others.map((doc) => ["files", doc.file])];

byId("term").oninput = showMatches;
byId("search").onsubmit = removeTerm;
byId("add-box").onclick = addBoxInView;
document.addEventListener("keydown", onKey);

export const redactView = {
  downloadLabel: "Download verified file",
  key: () => "scan",
  takesSeveral: true,

  async read(docs, run) {
    const { files } = await run("scan", fieldsOfAll(docs));
    for (const file of files) if (!file.findings?.pages) delete file.findings;
    for (const { findings } of files) if (findings) terms.applyTo(findings);
    const readable = docs.filter((_, i) => !files[i].error);
    return files.map((result, i) => ({ ...result, others: readable.filter((doc) => doc !== docs[i]) }));
  },

  show(doc, result, results) {
    const review = result.findings;
    byId("side").hidden = !review;
    if (!review) {
      fill(byId("pages"), [element("p", {}, "This file has no pages to review.")]);
      const count = terms.standing().length;
      const removed = count ? `, ${counted(count, "term")}` : "";
      const shared = result.others.length ? ", and any that the other files show" : "";
      return `${counted(result.values, "value")} to replace${removed}${shared}`;
    }
    const reviews = results.map((one) => one.findings).filter(Boolean);
    shown = { review, reviews, overlays: [], marks: new Map() };
    showPages(doc, review.pages, "page", (page, sheet) => {
      shown.overlays.push(new Overlay(page, sheet, (box) => addBox(page.page, box)));
      return sheet;
    });
    for (const flag of review.flags) shown.marks.set(flag, shown.overlays[flag.page - 1].addFlag(flag));
    review.rectangles.forEach(markBox);
    showMatches();
    listFindings();
    return byId("status").textContent;
  },

  async download(doc, { findings, others }, run) {
    // A file without pages is searched again, so the terms and the other files go with it.
    const fields = findings
      ? [...fieldsOf(doc), ["findings", findingsFileOf(findings)]]
      : [...fieldsOfAll([doc, ...others]), ...terms.standing().map((term) => ["term", term])];
    const [{ results, values, flags, warnings, error }] = (await run("redact", fields)).files;
    if (error) throw new Error(error.message);
    const bytes = atob(results[0].base64);
    save(results[0].name, new Uint8Array(bytes.length).map((_, i) => bytes.charCodeAt(i)));
    const reasons = [...new Set(flags.map((flag) => describeReason(flag.reason).toLowerCase()))];
    const look = reasons.length ? ` Still to look at: ${reasons.join("; ")}.` : "";
    return `Verified: ${values} removed.${look} ${warnings.join(". ")}`.trim();
  },
};

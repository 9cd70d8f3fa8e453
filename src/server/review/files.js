// Bringing files in, saving the work on them, and getting the release.

import { NEEDS_PASSWORD } from "./api.js";
import { askSecret, bytesOf, counted, groupBy, save } from "./dom.js";
import { allMentions, allSources, announce, docOf, forgetHistory, notesOf, openFlags, sourcesOf, state } from "./model.js";
import { applyToNew } from "./people.js";
import { removeTerm, spreadValues, standingTerms } from "./terms.js";

const WORK_ENDING = ".hushpage.jsonl";
const isWork = (path) => path.endsWith(WORK_ENDING) || path.endsWith(".findings.json");
const isLitter = (path) => path.split("/").some((name) => name.startsWith(".") || name.startsWith("~$") || name === "Thumbs.db");

async function filesBelow(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader();
  const files = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; )
    for (const child of some) files.push(...(await filesBelow(child)));
  return files;
}

export const pickedFiles = (files) => [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

// The entries must be taken before the event ends.
export async function droppedFiles({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(filesBelow))).flat() : pickedFiles(files);
}

function attach(doc, review) {
  const contents = (review.parts ?? []).filter((part) => part.base64);
  doc.review = review;
  doc.nested = (review.files ?? []).map((inner, index) => {
    const content = contents.find((part) => part.file === index);
    const file = content && new File([bytesOf(content.base64)], "nested");
    return { outer: doc, review: inner, path: content?.in ?? inner.file, file };
  });
}

const sharedEnding = (a, b) => {
  const [first, second] = [a, b].map((path) => path.split("/").reverse());
  const differing = first.findIndex((name, i) => name !== second[i]);
  return differing < 0 ? first.length : differing;
};

// A review and its file may come in either order, and from a folder of another name.
function docFor(path, size, lacks) {
  const fits = (doc) => !doc[lacks] && (!size || !doc.size || doc.size === size) && sharedEnding(doc.path, path) > 0;
  const [best] = state.docs.filter(fits).sort((a, b) => sharedEnding(b.path, path) - sharedEnding(a.path, path));
  if (best) return best;
  state.docs.push({ path, size, batch: 0 });
  return state.docs.at(-1);
}

// A reason that only repeats a rule's is no finding's own.
function forgetRuleReasons() {
  const { reasons } = state.rules;
  for (const { review } of allSources()) {
    for (const item of [...review.findings, ...(review.rectangles ?? []), ...(review.withheld ?? [])])
      if (item.reason === (reasons[item.type] || reasons.all)) delete item.reason;
  }
}

async function openWork({ path, file }) {
  const text = (await file.text()).trim();
  let reviews;
  try {
    reviews = (path.endsWith(WORK_ENDING) ? text.split("\n") : [text]).map((line) => JSON.parse(line));
  } catch {
    reviews = [null];
  }
  if (!reviews.every((review) => review?.format === "hushpage-findings" && [1, 2].includes(review.version)))
    throw new Error(`${path} is not work that this hushpage has saved`);
  for (const review of reviews) {
    const { size, batch, rules } = review.notes ?? {};
    // Saved work replaces what a fresh reading has found.
    const doc = docFor(review.file, size, "isFromWork");
    attach(Object.assign(doc, { isFromWork: true, batch: batch ?? 0, error: null }), review);
    Object.assign(state.rules, rules);
    for (const finding of sourcesOf(doc).flatMap((source) => source.review.findings))
      Object.assign(finding, { accept: true, type: "personal", text: "", identity: finding.text ?? "", score: 1, ...finding });
  }
  forgetRuleReasons();
  forgetHistory();
}

// The command line's order, so that both give a bundle the same numbers.
function byPath(a, b) {
  const [first, second] = [a, b].map(({ path }) => path.replaceAll("/", "\0"));
  return (first > second) - (first < second);
}

// Gives the first of the files.
export async function addFiles(all) {
  const wanted = all.filter(({ path }) => !isLitter(path)).sort(byPath);
  const docs = [];
  for (const { path, file } of wanted.filter((one) => !isWork(one.path))) {
    const isThere = (doc) => doc.path === path && doc.file?.size === file.size && doc.file.lastModified === file.lastModified;
    docs.push(state.docs.find(isThere) ?? Object.assign(docFor(path, file.size, "file"), { file, size: file.size }));
  }
  try {
    for (const work of wanted.filter(({ path }) => isWork(path))) await openWork(work);
  } finally {
    announce();
  }
  return docs[0] ?? state.docs[0];
}

// Two files of one path would have one result.
function foldersOf(docs) {
  const seen = new Map();
  return docs.map(({ path }) => {
    seen.set(path, (seen.get(path) ?? 0) + 1);
    return `${path.replace(/[^/]*$/, "")}${seen.get(path) > 1 ? `copy ${seen.get(path)}` : "."}`;
  });
}

const fieldsOfAll = (docs) => [
  ...docs.map(({ file }) => ["files", file]),
  ...foldersOf(docs).map((folder) => ["folders", folder]),
  ["password", docs.find((doc) => doc.password)?.password ?? ""],
  ["policy", state.rules.isAccessRequest ? "subject-access" : ""],
];

function knownValues() {
  const sure = allMentions().filter(({ finding }) => finding.text && finding.score >= 0.8 && finding.rule !== "reviewer");
  return [...groupBy(sure, ({ finding }) => finding.text)].map(([text, [{ finding }]]) => ({ type: finding.type, text }));
}

// The flags of a whole file, and those that its review has no place for.
function flagsOfFile({ findings, flags, warnings }) {
  const reviews = [findings, ...(findings.files ?? [])];
  const listed = new Set(reviews.flatMap((one) => [...one.flags.map(({ reason }) => reason), ...one.findings.map(({ flag }) => flag)]));
  const others = flags.filter(({ reason }) => !listed.has(reason));
  return [...groupBy(others, ({ reason, page }) => `${reason} ${page}`).values()].map(([{ reason, page }]) => ({
    reason,
    page: page || undefined,
    detail: reason === "dropped_attachment" ? warnings.join(". ") : undefined,
  }));
}

// Files that are searched together share the names that each shows.
async function scan(docs, run) {
  const watch = (() => {
    let doc = docs[0];
    return ({ stage, done, total }) => {
      if (stage === "file") doc = docs[done];
      if (stage === "page_done" && total > 0) Object.assign(doc, { pageCount: doc.pageCount ?? total, pagesRead: done });
      return doc;
    };
  })();
  const fields = [...fieldsOfAll(docs), ["with_text", true], ["known", JSON.stringify(knownValues())]];
  const { files } = await run("scan", fields, watch).catch((error) => {
    if (docs.length > 1 || ![3, NEEDS_PASSWORD].includes(error.code)) throw error;
    return { files: [{ error }] };
  });
  const [earlier, terms] = [allSources(), standingTerms()];
  const batch = 1 + Math.max(...state.docs.map((doc) => doc.batch));
  files.forEach((result, i) => {
    const doc = docs[i];
    if (doc.review) return;
    doc.error = result.error;
    if (result.error) return;
    attach(Object.assign(doc, { batch }), result.findings);
    notesOf(doc).flags = flagsOfFile(result);
  });
  forgetHistory();
  announce();
  const added = allMentions().filter(({ source }) => docs.includes(docOf(source)));
  for (const term of terms) removeTerm(term, docs.flatMap(sourcesOf));
  spreadValues(added, earlier);
  announce();
  applyToNew(added);
  announce();
}

export async function readNewFiles(run) {
  const waiting = () => state.docs.filter((doc) => doc.file && !doc.review && !doc.error);
  while (waiting().length) {
    await scan(waiting().filter((doc) => doc.password === waiting()[0].password), run);
    for (const doc of state.docs.filter(({ error, isAsked }) => error?.code === NEEDS_PASSWORD && !isAsked)) {
      doc.password = await askSecret(`The password of ${doc.path}`);
      if (doc.password) doc.error = null;
      else doc.isAsked = true;
    }
  }
}

// With the rules' reasons written out, so that the file needs no option beside it.
function findingsFileOf(doc) {
  const { reasons } = state.rules;
  const explained = (item) => ({ ...item, reason: item.reason || reasons[item.type] || reasons.all || undefined });
  const written = (review) => ({
    ...review,
    findings: review.findings.map(({ wasFlagged, ...finding }) => explained(finding)),
    rectangles: review.rectangles?.map(explained),
    withheld: review.withheld?.map(explained),
    files: review.files?.map(written),
  });
  return { ...written(doc.review), file: doc.path };
}

export function saveWork() {
  const lines = state.docs
    .filter((doc) => doc.review)
    .map((doc, i) => {
      const notes = { ...notesOf(doc), size: doc.size, batch: doc.batch, rules: i === 0 ? state.rules : undefined };
      return `${JSON.stringify({ ...findingsFileOf(doc), notes })}\n`;
    });
  save(`review${WORK_ENDING}`, lines.join(""));
  state.isSaved = true;
}

// Gives what to tell the user.
export async function downloadRelease(run) {
  const missing = state.docs.filter((doc) => doc.review && !doc.file);
  if (missing.length) throw new Error(`Drop the reviewed files too: ${missing.map(({ path }) => path).join(", ")}`);
  const docs = state.docs.filter((doc) => doc.review);
  const open = openFlags().length;
  const findings = docs.map((doc) => new File([JSON.stringify({ ...findingsFileOf(doc), parts: undefined })], "findings.json"));
  const { bates, keepsText } = state.rules;
  const fields = [...fieldsOfAll(docs), ...findings.map((file) => ["findings", file]), ["bates", bates], ["keep_text", keepsText]];
  const { files, zip } = await run("release", fields);
  save("release.zip", bytesOf(zip));
  const errors = [...files, ...state.docs].filter(({ error }) => error).map(({ error }) => error.message);
  if (errors.length) throw new Error(`Not verified. The download lacks ${counted(errors.length, "file")}:\n${errors.join("\n")}`);
  const removed = `${files.reduce((sum, { values }) => sum + values, 0)} removed from ${counted(files.length, "file")}`;
  return open ? `Not verified: ${counted(open, "flag")} still open. ${removed}.` : `Verified: ${removed}.`;
}

// The files and what has been decided on them. A decision is an edit of a findings file, here
// called a review, so the command line can apply the same.

export const state = {
  docs: [],
  // What holds for files that come later too. It is saved with the work.
  rules: { kept: [], merged: {}, terms: [], reasons: {}, bates: "", isAccessRequest: false, keepsText: false },
  isSaved: true,
};

const listeners = [];
const history = [];
let step = null;
let mentions = null;

export const onChange = (listener) => listeners.push(listener);

// After files have come or gone, too.
export function announce() {
  mentions = null;
  for (const listener of listeners) listener();
}

// All edits go through `set`, within one `change`, which is what one undo takes back.
export function set(object, key, value) {
  if (object[key] === value) return;
  step?.push([object, key, object[key]]);
  object[key] = value;
}

export function change(edit) {
  step = [];
  edit();
  if (step.length) history.push(step);
  state.isSaved &&= step.length === 0;
  step = null;
  announce();
}

export const canUndo = () => history.length > 0;

export function undo() {
  for (const [object, key, old] of history.pop()?.reverse() ?? []) object[key] = old;
  state.isSaved = false;
  announce();
}

// An earlier step would put back lists that lack what a new file has added.
export const forgetHistory = () => history.splice(0);

export const append = (object, key, ...items) => set(object, key, [...(object[key] ?? []), ...items]);
export const remove = (object, key, isMeant) => set(object, key, (object[key] ?? []).filter((item) => !isMeant(item)));

// A source is a review with what is needed to show it: a file's own, or that of a PDF or a picture
// within it.
export const sourcesOf = (doc) => (doc.review ? [doc, ...doc.nested] : []);
export const allSources = () => state.docs.flatMap(sourcesOf);
export const docOf = (source) => source.outer ?? source;

export const withholdingOf = (source, page) => source.review?.withheld?.find((one) => one.page === page);

export const isWithheld = (source, page) =>
  Boolean(withholdingOf(docOf(source)) || (page && withholdingOf(source, page)));

// Every finding that could reach the release, with its source.
export function allMentions() {
  return (mentions ??= allSources().flatMap((source) =>
    source.review.findings.filter(({ page }) => !isWithheld(source, page)).map((finding) => ({ source, finding })),
  ));
}

export function decide(finding, isRemoved) {
  set(finding, "accept", isRemoved);
  set(finding, "reviewed", true);
  set(finding, "flag", undefined);
}

export const reasonOf = (item) => item.reason || state.rules.reasons[item.type] || state.rules.reasons.all || "";

export function withhold(source, page, reason) {
  append(source.review, "withheld", { page, reason: reason || undefined });
}

export const release = (source, page) => remove(source.review, "withheld", (one) => one.page === page);

// The command line has no use for these, and passes over them.
export const notesOf = (source) => (source.review.notes ??= {});
export const isDone = (source, page) => Boolean(source.review && notesOf(source).done?.includes(page ?? 0));

export function toggleDone(source, page = 0) {
  if (isDone(source, page)) remove(notesOf(source), "done", (one) => one === page);
  else append(notesOf(source), "done", page);
}

// Each has its `source`, its `reason`, and the `finding` or the `flag` that it stands for.
export function openFlags() {
  const ofFindings = allMentions()
    .filter(({ finding }) => finding.flag)
    .map((mention) => ({ ...mention, reason: mention.finding.flag, page: mention.finding.page }));
  const ofPlaces = allSources().flatMap((source) =>
    [...source.review.flags, ...(notesOf(source).flags ?? [])]
      .filter((flag) => !isWithheld(source, flag.page))
      .map((flag) => ({ source, flag, reason: flag.reason, page: flag.page })),
  );
  return [...ofPlaces, ...ofFindings];
}

// What has no box can be covered only by withholding its page or its file.
export function settle({ source, finding, flag }, isCovered) {
  if (finding) return decide(finding, isCovered);
  remove(source.review, "flags", (one) => one === flag);
  remove(notesOf(source), "flags", (one) => one === flag);
  if (isCovered && flag.box) append(source.review, "rectangles", { page: flag.page, box: flag.box });
  else if (isCovered) withhold(source, flag.page);
}

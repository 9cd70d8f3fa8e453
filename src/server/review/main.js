// The list of files, the choice of a view, and the one job that may run at a time.

import { NEEDS_PASSWORD, runJob } from "./api.js";
import { saveMarkdown, showConversion } from "./convert.js";
import { addBoxInView, finishPage, reveal, showDoc, showMatches, showPagesRead, turnPage } from "./desk.js";
import { askSecret, button, byId, counted, element, fill, groupBy, keyed } from "./dom.js";
import { addFiles, downloadRelease, droppedFiles, pickedFiles, readNewFiles, saveWork } from "./files.js";
import { allMentions, allSources, announce, canUndo, change, docOf, isDone, onChange, openFlags, state, undo, withholdingOf } from "./model.js";
import { showPanel, stepInPanel } from "./panel.js";
import { navigation } from "./rows.js";
import { placesOf, removeTerm } from "./terms.js";

const STAGES = {
  download: "Downloading a model",
  load: "Loading a model",
  vision: "Looking at the page",
  prefill: "Looking at the page",
  decode: "Writing",
  scan: "Searching",
  render: "Drawing",
  verify: "Verifying",
};

let doc = null;
let isConverting = false;
let job = null;

function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

function summary() {
  const removed = allMentions().filter(({ finding }) => finding.accept).length;
  const boxes = allSources().flatMap(({ review }) => review.rectangles ?? []).length;
  const open = openFlags().length;
  return `${removed + boxes} to remove, ${allMentions().length - removed} kept${open ? `, ${counted(open, "flag")} open` : ""}`;
}

function noteOn(one, flags) {
  if (one.error) return ["not read", "warning"];
  if (!one.file) return ["missing", "warning"];
  if (!one.review) return [isConverting ? "" : "waiting", ""];
  if (withholdingOf(one)) return ["withheld", ""];
  if (flags) return [counted(flags.length, "flag"), "warning"];
  return isDone(one) ? ["done", "done"] : ["", ""];
}

function showFiles() {
  const flags = groupBy(openFlags(), ({ source }) => docOf(source));
  const rowOf = (one, index) => {
    const [note, className] = noteOn(one, flags.get(one));
    const names = one.path.split("/");
    const row = button(element("bdi", {}, names.pop()), () => open(one), { className: "plain", ariaCurrent: one === doc });
    row.append(element("small", {}, element("bdi", {}, names.join("/")), " ", element("span", { className }, note)));
    return element("li", {}, keyed(`file ${index}`, row));
  };
  fill(byId("files"), state.docs.map(rowOf));
}

function showControls() {
  byId("progress").hidden = byId("cancel").hidden = !job;
  byId("undo").disabled = !canUndo();
  byId("save").disabled = allSources().length === 0;
  byId("save").classList.toggle("unsaved", !state.isSaved);
  byId("download").disabled = Boolean(job) || (isConverting ? !doc : allSources().length === 0);
  byId("download").textContent = isConverting ? "Download Markdown" : "Download all";
}

function show() {
  byId("welcome").hidden = Boolean(doc);
  byId("work").hidden = !doc;
  showControls();
  if (!doc) return;
  showFiles();
  if (isConverting) return;
  showDoc(doc);
  showPanel(doc);
  if (!job) byId("status").textContent = summary();
}

function progressWatcher(onProgress) {
  const places = {};
  return (progress) => {
    const { stage, done, total } = progress;
    if (stage === "file") Object.assign(places, { file: total > 1 ? `file ${done + 1} of ${total}` : "", page: "" });
    if (stage === "page_done") places.page = `page ${Math.min(done + 1, total)} of ${total}`;
    if (["download", "vision", "page_done", "verify"].includes(stage) && total) byId("progress").value = done / total;
    const words = [STAGES[stage] ?? "Reading", places.file, places.page, stage === "decode" && `${done} tokens`];
    byId("status").textContent = words.filter(Boolean).join(", ");
    if (onProgress?.(progress) === doc) showPagesRead();
  };
}

// Cancels the job before it. `work` gets the function that calls the server, and gives the status.
async function runAlone(work) {
  job?.abort();
  const own = (job = new AbortController());
  showProblem("");
  byId("retry").hidden = true;
  byId("progress").removeAttribute("value");
  byId("status").textContent = "Waiting for the server";
  showControls();
  let status = "";
  try {
    status = await work((name, fields, onProgress) => runJob(name, fields, own.signal, progressWatcher(onProgress)));
  } catch (error) {
    if (own !== job) return;
    status = own.signal.aborted ? "Cancelled" : "";
    showProblem(own.signal.aborted ? "" : error.message);
    byId("retry").hidden = !isConverting && state.docs.every((one) => one.review || one.error);
  }
  if (own !== job) return;
  job = null;
  show();
  if (status !== undefined) byId("status").textContent = status;
}

async function convert(run) {
  for (;;) {
    try {
      return await showConversion(doc, run);
    } catch (error) {
      if (error.code !== NEEDS_PASSWORD || !(doc.password = await askSecret(`The password of ${doc.path}`))) throw error;
    }
  }
}

function read() {
  show();
  if (doc) runAlone(isConverting ? convert : readNewFiles);
}

function open(wanted) {
  doc = wanted;
  if (isConverting) read();
  else show();
}

async function add(files) {
  try {
    if (!doc) state.rules.isAccessRequest = byId("access").checked;
    const first = await addFiles(await files);
    // Files that come during a reading are read after it.
    const isReading = job && !isConverting && state.docs.some((one) => one.pagesRead !== undefined && !one.review && !one.error);
    doc = first ?? doc;
    if (isReading) show();
    else read();
  } catch (error) {
    doc ??= state.docs[0];
    show();
    showProblem(error.message);
  }
}

function chooseView(converts) {
  isConverting = converts;
  document.body.classList.toggle("converts", converts);
  byId("view-redact").ariaPressed = !converts;
  byId("view-convert").ariaPressed = converts;
  if (doc && !converts) showDoc(doc, true);
  read();
}

function findTerm() {
  const term = byId("term").value.trim();
  const count = term ? allSources().reduce((sum, { review }) => sum + placesOf(review, term).length, 0) : 0;
  byId("matches").textContent = term && `${counted(count, "match", "matches")} in all files`;
  byId("remove-term").disabled = count === 0;
  showMatches(term);
  announce();
}

function saveAll() {
  if (allSources().length === 0) return;
  saveWork();
  showControls();
  byId("status").textContent = "Saved. That file quotes the documents, so keep it as private as they are.";
}

function onKey(event) {
  if (!doc || isConverting || event.altKey || document.querySelector("dialog[open]")) return;
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  const plain = {
    j: () => stepInPanel(1),
    k: () => stepInPanel(-1),
    n: () => turnPage(1),
    p: () => turnPage(-1),
    d: finishPage,
    b: addBoxInView,
    "/": () => byId("term").focus(),
    "?": () => byId("keys").showModal(),
  };
  const actions = event.ctrlKey || event.metaKey ? { s: saveAll, ...(!isTyping && { z: undo }) } : isTyping ? {} : plain;
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

navigation.show = (source, item) => {
  if (docOf(source) !== doc) {
    doc = docOf(source);
    showFiles();
    showDoc(doc);
  }
  reveal(source, item);
};
onChange(show);

byId("view-redact").onclick = () => chooseView(false);
byId("view-convert").onclick = () => chooseView(true);
byId("reader").onchange = byId("retry").onclick = read;
for (const [opener, picker] of [["add", "picker"], ["add-folder", "folder-picker"]]) {
  byId(opener).onclick = () => byId(picker).click();
  byId(picker).onchange = ({ target }) => {
    add(pickedFiles(target.files));
    target.value = "";
  };
}
byId("cancel").onclick = () => job?.abort();
byId("help").onclick = () => byId("keys").showModal();
byId("undo").onclick = undo;
byId("save").onclick = saveAll;
byId("download").onclick = () => (isConverting ? saveMarkdown(doc) : runAlone(downloadRelease));
byId("term").oninput = findTerm;
byId("search").onsubmit = (event) => {
  event.preventDefault();
  change(() => removeTerm(byId("term").value.trim()));
  byId("term").value = "";
  findTerm();
};

document.addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => state.isSaved || event.preventDefault());
document.ondragover = document.ondragleave = document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") add(droppedFiles(event.dataTransfer));
};

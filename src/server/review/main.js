// The files, the choice of a view, and the one job that may run at a time.

import { NEEDS_PASSWORD, runJob } from "./api.js";
import { convertView } from "./convert.js";
import { askSecret, byId, element } from "./dom.js";
import { redactView } from "./redact.js";

const STAGES = {
  download: "Downloading a model",
  load: "Loading a model",
  vision: "Looking at the page",
  prefill: "Looking at the page",
  decode: "Writing",
  verify: "Verifying",
};

const docs = [];
let view = redactView;
let job = new AbortController();

const current = () => docs[byId("file").selectedIndex];
const resultOf = (doc) => doc.results[view.key()];

function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

function showBusy(isBusy) {
  byId("progress").hidden = byId("cancel").hidden = !isBusy;
  byId("download").disabled = isBusy;
  byId("progress").removeAttribute("value");
  if (isBusy) byId("status").textContent = "Waiting for the server";
}

function progressWatcher() {
  const places = {};
  return ({ stage, done, total }) => {
    if (stage === "file") places.file = total > 1 ? `file ${done + 1} of ${total}` : "";
    if (stage === "page_done") places.page = `page ${Math.min(done + 1, total)} of ${total}`;
    const counts = ["download", "vision", "page_done", "verify"].includes(stage);
    if (counts && total) byId("progress").value = done / total;
    const words = [STAGES[stage] ?? "Reading", places.file, places.page, stage === "decode" && `${done} tokens`];
    byId("status").textContent = words.filter(Boolean).join(", ");
  };
}

// Cancels the job before it. `work` gets the function that calls the server.
async function runAlone(work) {
  job.abort();
  const { signal } = (job = new AbortController());
  showProblem("");
  byId("retry").hidden = true;
  showBusy(true);
  try {
    const status = await work((name, fields) => runJob(name, fields, signal, progressWatcher()));
    if (!signal.aborted) byId("status").textContent = status;
  } catch (error) {
    if (signal !== job.signal) return;
    byId("status").textContent = signal.aborted ? "Cancelled" : "";
    showProblem(signal.aborted ? "" : error.message);
    byId("retry").hidden = !byId("work").hidden;
  }
  if (signal === job.signal) showBusy(false);
}

// Files that are searched together share the names that each shows.
function companionsOf(doc) {
  if (!view.takesSeveral || doc.password) return [doc];
  const others = docs.filter((other) => !resultOf(other) && !other.password && !other.hasFailed);
  const all = [doc, ...others];
  return all.filter((one, i) => all.findIndex(({ file }) => file.name === one.file.name) === i);
}

async function read(doc, run) {
  const key = view.key();
  while (!doc.results[key]) {
    try {
      const batch = companionsOf(doc);
      const results = await view.read(batch, run);
      results.forEach((result, i) => {
        batch[i].hasFailed = Boolean(result.error);
        if (result.error) batch[i].option.textContent = `${batch[i].file.name} (not read)`;
        else batch[i].results[key] = result;
      });
      if (results[0].error) throw results[0].error;
    } catch (error) {
      if (error.code !== NEEDS_PASSWORD) throw error;
      if (!(doc.password = await askSecret(`The password of ${doc.file.name}`))) throw error;
    }
  }
  doc.option.textContent = doc.file.name;
}

function show() {
  const doc = current();
  byId("view-redact").setAttribute("aria-pressed", view === redactView);
  byId("view-convert").setAttribute("aria-pressed", view === convertView);
  byId("reader").hidden = view !== convertView;
  byId("work").hidden = byId("side").hidden = byId("download").hidden = true;
  byId("welcome").hidden = Boolean(doc);
  byId("file").hidden = !doc;
  if (!doc) return;
  runAlone(async (run) => {
    await read(doc, run);
    byId("work").hidden = byId("download").hidden = false;
    byId("download").textContent = view.downloadLabel;
    return view.show(doc, resultOf(doc), docs.map(resultOf).filter(Boolean));
  });
}

function addFiles(files) {
  if (files.length === 0) return;
  const first = docs.length;
  for (const file of files) {
    docs.push({ file, results: {}, option: element("option", {}, file.name) });
    byId("file").append(docs.at(-1).option);
  }
  byId("file").selectedIndex = first;
  show();
}

for (const [id, chosen] of [["view-redact", redactView], ["view-convert", convertView]]) {
  byId(id).onclick = () => {
    view = chosen;
    show();
  };
}
byId("file").onchange = byId("reader").onchange = byId("retry").onclick = show;
byId("add").onclick = () => byId("picker").click();
byId("picker").onchange = ({ target }) => {
  addFiles([...target.files]);
  target.value = "";
};
byId("cancel").onclick = () => job.abort();
byId("download").onclick = () => runAlone((run) => view.download(current(), resultOf(current()), run));

document.ondragover = document.ondragleave = document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") addFiles([...event.dataTransfer.files]);
};

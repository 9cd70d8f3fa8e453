// The open file: its pages or texts, their thumbnails, and the tools above them. Only what is near
// the view is drawn, so a long file is as quick as a short one.

import { askText, button, byId, element, fill } from "./dom.js";
import { change, docOf, isDone, isWithheld, release, toggleDone, withhold, withholdingOf } from "./model.js";
import { Overlay } from "./overlay.js";
import { textPartsOf } from "./parts.js";
import { loadImage, pageImage, watcherOf } from "./sheets.js";
import { placesOf } from "./terms.js";
import { removeSelection, TextSheet } from "./text.js";

let doc = null;
let shownReview = null;
let units = []; // Each is a page or a part, with its elements.
let current = null;
let term = "";
let matches = new Map();
const unitOf = new WeakMap();

const sheetWatcher = watcherOf(byId("pages"), (section, isNear) => {
  const unit = unitOf.get(section);
  unit.isNear = isNear;
  if (isNear) drawUnit(unit);
});
const thumbnailWatcher = watcherOf(byId("thumbnails"), (item, isNear) => {
  const unit = unitOf.get(item);
  unit.isThumbnailNear = isNear;
  if (isNear) loadImage(unit.small, unit.source, unit.page.page, () => unit.isThumbnailNear);
});

export async function toggleWithheld(source, page) {
  if (withholdingOf(source, page)) return change(() => release(source, page));
  const reason = await askText(page ? `Withhold page ${page}` : "Withhold this file", "Reason");
  if (reason !== null) change(() => withhold(source, page, reason));
}

function drawUnit(unit) {
  const { source, page, section } = unit;
  if (page) loadImage(unit.image, source, page.page, () => unit.isNear);
  if (!source.review) return;
  section.classList.toggle("withheld", isWithheld(source, page?.page));
  if (page) {
    unit.withholder.ariaPressed = Boolean(withholdingOf(source, page.page));
    unit.marker.ariaPressed = isDone(source, page.page);
  }
  if (term && !matches.has(source)) matches.set(source, placesOf(source.review, term));
  unit.marks ??= page ? new Overlay(source, page, unit.sheet) : new TextSheet(source, unit.part, unit.sheet);
  unit.marks.draw(current, matches.get(source) ?? []);
}

function addUnit(unit, title, ...rest) {
  unit.sheet = element("div", { className: "sheet" }, unit.image);
  unit.section = element("div", { className: "page" }, element("div", { className: "head" }, element("h3", { dir: "auto" }, title), ...rest), unit.sheet);
  unitOf.set(unit.section, unit);
  units.push(unit);
  byId("pages").append(unit.section);
  sheetWatcher.observe(unit.section);
}

function addPage(source, page) {
  const title = source.outer ? `${source.path}, page ${page.page}` : `Page ${page.page}`;
  const unit = { source, page, image: pageImage(page, title), small: pageImage(page, "") };
  const more = { disabled: !source.review, ariaPressed: false };
  unit.withholder = button("Withhold", () => toggleWithheld(source, page.page), { ...more, ariaLabel: `Withhold ${title}` });
  unit.marker = button("Done", () => change(() => toggleDone(source, page.page)), { ...more, ariaLabel: `${title} done` });
  const warning = page.problem && element("span", { className: "warning" }, `Incomplete: ${page.problem}`);
  addUnit(unit, title, warning, unit.withholder, unit.marker);
  const jump = button(unit.small, () => unit.section.scrollIntoView(), { ariaLabel: `Go to ${title}`, tabIndex: -1 });
  jump.append(element("span", {}, `${page.page}`));
  unit.thumbnail = element("li", {}, jump);
  unitOf.set(unit.thumbnail, unit);
  byId("thumbnails").append(unit.thumbnail);
  thumbnailWatcher.observe(unit.thumbnail);
}

function addParts(source) {
  const withFindings = new Set(source.review.findings.map(({ part }) => part));
  for (const part of textPartsOf(source.review)) {
    if (part.setting && !withFindings.has(part.part)) continue;
    addUnit({ source, part }, part.in || (part.setting ? "Settings" : "Text"));
    units.at(-1).sheet.style.setProperty("--lines", Math.ceil(part.text.length / 100));
  }
}

function build() {
  const top = shownReview === null && units[0]?.source === doc ? byId("pages").scrollTop : 0;
  sheetWatcher.disconnect();
  thumbnailWatcher.disconnect();
  [units, shownReview, matches] = [[], doc.review ?? null, new Map()];
  const note = doc.error?.message ?? (doc.file ? "" : "Drop this file too, to see its pages and to download it.");
  fill(byId("pages"), [note && element("p", { className: "warning" }, note)]);
  fill(byId("thumbnails"), []);
  if (!doc.review) return;
  addParts(doc);
  for (const source of [doc, ...doc.nested]) source.review.pages?.forEach((page) => addPage(source, page));
  byId("pages").scrollTop = top;
}

const pageUnits = () => units.filter((unit) => unit.page);

// While a file is being read, each page that is done appears at once, without its findings.
export function showPagesRead() {
  if (!doc || doc.review) return;
  while (units.length < (doc.pagesRead ?? 0)) addPage(doc, { page: units.length + 1 });
  showTools();
}

function showTools() {
  const count = pageUnits().length;
  byId("file-name").textContent = doc.path;
  byId("jump").hidden = byId("add-box").hidden = count === 0;
  byId("page").max = count;
  byId("page-count").textContent = `of ${count}`;
  byId("remove-selection").hidden = count === units.length;
  for (const id of ["withhold-file", "file-done", "add-box"]) byId(id).disabled = !doc.review;
  byId("withhold-file").ariaPressed = Boolean(withholdingOf(doc));
  byId("file-done").ariaPressed = isDone(doc);
}

// `isFresh` if something else has used the desk meanwhile.
export function showDoc(wanted, isFresh = false) {
  const isOther = isFresh || wanted !== doc || (wanted.review ?? null) !== shownReview || units.length === 0;
  doc = wanted;
  if (isOther) build();
  showPagesRead();
  showTools();
  for (const unit of units) {
    if (unit.isNear) drawUnit(unit);
    unit.thumbnail?.classList.toggle("done", isDone(unit.source, unit.page.page));
    unit.thumbnail?.classList.toggle("withheld", isWithheld(unit.source, unit.page.page));
  }
}

export function showMatches(wanted) {
  [term, matches] = [wanted, new Map()];
  for (const unit of units) if (unit.isNear) drawUnit(unit);
}

// Brings a finding, a flag or a box of the open file into view.
export function reveal(source, item) {
  current = item;
  const isItsPlace = ({ page, part }) => (page ? page.page === item.page || item.page === "all" : part.part === item.part);
  const unit = docOf(source) === doc && units.find((one) => one.source === source && isItsPlace(one));
  for (const other of units) if (other.isNear || other === unit) drawUnit(other);
  if (!unit) return;
  const mark = unit.section.querySelector(".current") ?? unit.section;
  const [place, view] = [mark, byId("pages")].map((one) => one.getBoundingClientRect());
  if (place.top < view.top || place.bottom > view.bottom) mark.scrollIntoView({ block: mark === unit.section ? "start" : "center" });
}

// By position alone, since `isNear` lags behind a jump.
function unitInView() {
  const { top, height } = byId("pages").getBoundingClientRect();
  const isInView = ({ section }) => section.getBoundingClientRect().bottom > top + height / 3;
  return pageUnits().find(isInView) ?? pageUnits().at(-1);
}

export function turnPage(by) {
  const pages = pageUnits();
  pages[pages.indexOf(unitInView()) + by]?.section.scrollIntoView();
}

export const addBoxInView = () => unitInView()?.marks?.addBoxInView();

export function finishPage() {
  const unit = unitInView();
  if (!doc?.review) return;
  change(() => toggleDone(unit?.source ?? doc, unit?.page.page));
  turnPage(1);
}

let zoom = 1;
function zoomBy(factor) {
  const unit = unitInView();
  zoom = Math.min(Math.max(zoom * factor, 0.4), 4);
  byId("pages").style.setProperty("--zoom", zoom);
  unit?.section.scrollIntoView();
}

byId("zoom-in").onclick = () => zoomBy(1.25);
byId("zoom-out").onclick = () => zoomBy(0.8);
byId("add-box").onclick = addBoxInView;
byId("withhold-file").onclick = () => toggleWithheld(doc);
byId("file-done").onclick = () => change(() => toggleDone(doc));
byId("remove-selection").onclick = () => {
  if (!removeSelection()) byId("status").textContent = "Select some of the file's text first";
};
byId("preview").onclick = ({ target }) => (target.ariaPressed = byId("pages").classList.toggle("preview"));
byId("page").onchange = ({ target }) => pageUnits()[target.value - 1]?.section.scrollIntoView();
byId("pages").onscroll = () => {
  const unit = unitInView();
  if (!unit?.section.isConnected || document.activeElement === byId("page")) return;
  byId("page").value = pageUnits().indexOf(unit) + 1;
  unit.thumbnail.scrollIntoView({ block: "nearest" });
};

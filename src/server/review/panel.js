// The side panel: people, findings, flags, and how the release is made.

import { ask, button, byId, counted, element, fill, groupBy, keyed } from "./dom.js";
import { allMentions, allSources, announce, change, docOf, openFlags, remove, set, settle, state } from "./model.js";
import { allPeople, isKept, keepPerson, mergePeople, removePerson, splitPerson } from "./people.js";
import { fold, idOf, list, mentionRow, navigation, placeOf, quotation, reasonButton, tick } from "./rows.js";

const FLAGS = {
  unread_writing: "Writing that could not be read",
  picture: "A picture",
  poor_ocr: "Poor OCR",
  language: "A language that the detector does not know",
  covered_text: "Text under an older box",
  barcode_search: "A barcode may have been missed",
  incomplete_page: "An incomplete page",
  dropped_attachment: "An attachment or a part that is left out",
  hidden_content: "Hidden content, which is removed",
  black_box: "A black shape, with what it covers still under it",
  speaker_notes: "Speaker notes",
  table_row: "A row that does not fit its table's header",
  shared_name: "This could be the kept person, or somebody else",
  sensitive: "Health, pay or the like. Whose is it?",
  shared_record: "A row or a form that may be about the kept person and somebody else",
};

const leastScore = (mentions) => mentions.reduce((least, { finding }) => Math.min(least, finding.score), 1);
const ORDERS = {
  "Least sure first": (a, b) => leastScore(a) - leastScore(b),
  "Most mentions first": (a, b) => b.length - a.length,
  "As they come": () => 0,
  "From A to Z": (a, b) => a[0].finding.text.localeCompare(b[0].finding.text),
};

const view = { tab: "people", order: "Least sure first", type: "All types", files: "All files" };
const nameOfType = (type) => type.replaceAll("_", " ");
const filter = () => byId("term").value.trim().toLowerCase();
const passes = (text) => text.toLowerCase().includes(filter());
const hint = (text) => element("p", { className: "soft" }, text);

function choice(label, key, options) {
  const select = element("select", { ariaLabel: label }, ...options.map((text) => element("option", {}, text)));
  select.value = view[key] = options.includes(view[key]) ? view[key] : options[0];
  select.onchange = () => {
    view[key] = select.value;
    announce();
  };
  return keyed(`choice ${key}`, select);
}

const summaryOf = (mentions) =>
  `${counted(mentions.length, "mention")} in ${counted(new Set(mentions.map(({ source }) => docOf(source))).size, "file")}`;
const labelOf = ({ name, identity }) => name + (identity.match(/ \((\d+|male|female)\)$/)?.[0] ?? "");

async function askMerge(person) {
  const others = allPeople().filter(({ identity }) => identity !== person.identity);
  const isAlike = (other) => other.identity.split(" ").some((word) => person.identity.split(" ").includes(word));
  others.sort((a, b) => isAlike(b) - isAlike(a) || a.name.localeCompare(b.name));
  const select = element("select", {}, ...others.map((other) => element("option", { value: other.identity }, labelOf(other))));
  if ((await ask(`Merge ${labelOf(person)}`, element("label", {}, "Is the same person as ", select))) && select.value)
    change(() => mergePeople(person.identity, select.value));
}

async function askSplit(person) {
  const boxes = new Map();
  const sections = [...groupBy(person.mentions, ({ source }) => docOf(source))].map(([doc, mentions]) => {
    const rows = mentions.map((mention) => {
      boxes.set(mention, element("input", { type: "checkbox" }));
      return element("label", { className: "row" }, boxes.get(mention), quotation(mention));
    });
    const all = element("input", { type: "checkbox" });
    all.onchange = () => mentions.forEach((mention) => (boxes.get(mention).checked = all.checked));
    return element("fieldset", {}, element("legend", {}, element("label", {}, all, ` All in ${doc.path}`)), ...rows);
  });
  if (!(await ask(`Split ${labelOf(person)}`, hint("Tick the mentions that are of somebody else."), ...sections))) return;
  const chosen = person.mentions.filter((mention) => boxes.get(mention).checked);
  if (chosen.length) change(() => splitPerson(person.identity, chosen));
}

function personRow(person) {
  const { identity, mentions } = person;
  const name = labelOf(person);
  const removed = mentions.filter(({ finding }) => finding.accept).length;
  const action = (text, onclick, more = {}) =>
    keyed(`${text} ${identity}`, button(text, onclick, { className: "small", ariaLabel: `${text} ${name}`, ...more }));
  const label = [element("bdi", {}, name), element("small", {}, summaryOf(mentions))];
  const [opener, content] = fold(`person ${identity}`, label, () => list(`person ${identity}`, mentions, mentionRow));
  const verdict = element(
    "span",
    { className: "joined" },
    action("Keep", () => change(() => keepPerson(identity)), { ariaPressed: isKept(identity) || removed === 0, className: "small keep" }),
    action("Remove", () => change(() => removePerson(identity)), { ariaPressed: !isKept(identity) && removed === mentions.length }),
  );
  const tools = [verdict, action("Merge", () => askMerge(person)), mentions.length > 1 && action("Split", () => askSplit(person))];
  const reason = reasonButton(identity, mentions.map(({ finding }) => finding), name);
  return element("li", { className: "person" }, opener, element("div", { className: "actions" }, ...tools, reason), content);
}

function peopleTab() {
  const people = allPeople().filter(({ forms }) => forms.some(passes));
  people.sort((a, b) => b.mentions.length - a.mentions.length || a.name.localeCompare(b.name));
  if (people.length === 0) return [hint("Nobody was found.")];
  return [hint("Keep the person who asked. Everybody else goes, in all files."), list("people", people, personRow)];
}

function valueRow(mentions) {
  const [{ finding }] = mentions;
  const key = `value ${finding.type} ${finding.identity}`;
  const name = finding.text || nameOfType(finding.type);
  const findings = mentions.map((mention) => mention.finding);
  const about = `${nameOfType(finding.type)} · ${summaryOf(mentions)} · ${Math.round(100 * leastScore(mentions))}% sure`;
  const [opener, content] = fold(key, [quotation(mentions[0]), element("small", {}, about)], () => list(key, mentions, mentionRow));
  opener.classList.remove("stop");
  const box = tick(key, findings, name);
  opener.onpointerup = box.onkeyup = (event) => event.key !== " " && navigation.show(mentions[0].source, finding);
  return element("li", {}, element("div", { className: "row" }, box, opener, reasonButton(key, findings, name)), content);
}

const firstPages = new WeakMap(); // Of the boxes that are on every page now.

function boxRow({ source, rectangle }) {
  const id = idOf(rectangle);
  const name = `the box in ${placeOf(source, rectangle.page)}`;
  if (rectangle.page !== "all") firstPages.set(rectangle, rectangle.page);
  const spread = () => change(() => set(rectangle, "page", rectangle.page === "all" ? (firstPages.get(rectangle) ?? 1) : "all"));
  const drop = () => change(() => remove(source.review, "rectangles", (one) => one === rectangle));
  return element(
    "li",
    { className: "person" },
    keyed(`box ${id}`, button(`Box in ${placeOf(source, rectangle.page)}`, () => navigation.show(source, rectangle), { className: "plain stop" })),
    element(
      "div",
      { className: "actions" },
      keyed(`spread ${id}`, button("On every page", spread, { className: "small", ariaPressed: rectangle.page === "all" })),
      keyed(`drop ${id}`, button("Delete", drop, { className: "small", ariaLabel: `Delete ${name}` })),
      reasonButton(id, [rectangle], name),
    ),
  );
}

function findingsTab(doc) {
  const types = [...new Set(allMentions().map(({ finding }) => nameOfType(finding.type)))].sort();
  const choices = [
    choice("Order", "order", Object.keys(ORDERS)),
    choice("Type", "type", ["All types", ...types]),
    choice("Files", "files", ["All files", "This file"]),
  ];
  const isInScope = ({ source }) => view.files === "All files" || docOf(source) === doc;
  const shown = allMentions().filter(
    (mention) => isInScope(mention) && passes(mention.finding.text) && ["All types", nameOfType(mention.finding.type)].includes(view.type),
  );
  const groups = [...groupBy(shown, ({ finding }) => `${finding.type} ${finding.identity}`).values()].sort(ORDERS[view.order]);
  const boxes = allSources()
    .flatMap((source) => (source.review.rectangles ?? []).map((rectangle) => ({ source, rectangle })))
    .filter(isInScope);
  return [
    element("div", { className: "actions" }, ...choices),
    boxes.length > 0 && list("boxes", boxes, boxRow),
    hint(groups.length ? "What is ticked is removed." : "Nothing was found."),
    list("findings", groups, valueRow),
  ];
}

function flagRow(open) {
  const { source, finding, flag, reason, page } = open;
  const item = finding ?? flag;
  const place = placeOf(source, page);
  const what = `${finding?.text ?? FLAGS[reason] ?? reason} in ${place}`;
  const text = button(FLAGS[reason] ?? reason, () => navigation.show(source, item), { className: "plain stop" });
  text.append(finding ? quotation(open) : (flag.detail ?? ""), element("small", {}, place));
  text.onkeyup = () => navigation.show(source, item);
  const settler = (name, isCovered) => {
    const act = () => {
      const index = openFlags().findIndex((one) => (one.finding ?? one.flag) === item);
      change(() => settle(open, isCovered));
      const stops = byId("panel").querySelectorAll(".stop");
      stops[Math.min(index, stops.length - 1)]?.focus();
    };
    return keyed(`${name} ${idOf(item)}`, button(name, act, { className: "small", ariaLabel: `${name}: ${what}` }));
  };
  const cover = finding || flag.box ? "Cover" : `Cover the whole ${page ? "page" : "file"}`;
  const actions = element("div", { className: "actions" }, settler(cover, true), settler("Leave", false));
  return element("li", { className: "person open-flag" }, keyed(`flag ${idOf(item)}`, text), actions);
}

function flagsTab() {
  const flags = openFlags();
  if (flags.length === 0) return [hint("No flag is open.")];
  return [hint("Look at each. Nothing is called verified while one is open."), list("flags", flags, flagRow)];
}

function releaseTab() {
  const { rules } = state;
  const field = (label, value, onValue, placeholder) => {
    const input = element("input", { type: "text", dir: "auto", maxLength: 300, value: value ?? "", placeholder });
    // Later, so that the focus has moved on before the panel is drawn anew.
    input.onchange = () => setTimeout(() => change(() => onValue(input.value.trim())));
    return element("label", { className: "field" }, label, keyed(`field ${label}`, input));
  };
  const reasonField = (type, label, placeholder) =>
    field(label, rules.reasons[type], (text) => set(rules, "reasons", { ...rules.reasons, [type]: text }), placeholder);
  const types = [...new Set(allMentions().map(({ finding }) => finding.type))].sort();
  const [opener, content] = fold("reasons", ["Reasons by type"], () =>
    element("div", {}, ...types.map((type) => reasonField(type, `Reason for ${nameOfType(type)}`, rules.reasons.all ?? ""))),
  );
  const keepsText = element("input", { type: "checkbox", checked: rules.keepsText });
  keepsText.onchange = () => change(() => set(rules, "keepsText", keepsText.checked));
  return [
    reasonField("all", "Reason for every removal", "Such as: third-party data"),
    hint("It is written on each bar, and in the log."),
    opener,
    content,
    field("First Bates number", rules.bates, (text) => set(rules, "bates", text), "Such as: SAR-0001"),
    hint("With a number, the download also has all pages as one PDF."),
    element("label", {}, keyed("keeps text", keepsText), " PDFs keep their real text"),
  ];
}

const TABS = { people: peopleTab, findings: findingsTab, flags: flagsTab, release: releaseTab };

export function showPanel(doc) {
  const open = openFlags().length;
  byId("tab-flags").textContent = open ? `Flags (${open})` : "Flags";
  byId("tab-flags").classList.toggle("warning", open > 0);
  for (const name of Object.keys(TABS)) Object.assign(byId(`tab-${name}`), { ariaSelected: name === view.tab, tabIndex: name === view.tab ? 0 : -1 });
  byId("panel").setAttribute("aria-labelledby", `tab-${view.tab}`);
  const isWaiting = allSources().length === 0;
  fill(byId("panel"), isWaiting ? [hint("People and findings come when all files have been read.")] : TABS[view.tab](doc));
}

export function stepInPanel(by) {
  const stops = [...byId("panel").querySelectorAll(".stop")];
  const isLater = (stop) => document.activeElement.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING;
  const earlier = stops.findLast((stop) => stop !== document.activeElement && !isLater(stop));
  (by > 0 ? (stops.find(isLater) ?? stops[0]) : (earlier ?? stops.at(-1)))?.focus();
}

Object.keys(TABS).forEach((name, index, names) => {
  const tab = byId(`tab-${name}`);
  tab.onclick = () => {
    view.tab = name;
    announce();
    byId("panel").scrollTop = 0;
  };
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && byId(`tab-${names.at((index + step) % names.length)}`);
    next?.click();
    next?.focus();
  };
});

// What the lists of the side panel share.

import { askText, button, element, keyed } from "./dom.js";
import { announce, change, decide, docOf, reasonOf, set } from "./model.js";
import { sliceOf, textPartsOf, byteLength } from "./parts.js";

const STEP = 50;
const lengths = new Map();
const unfolded = new Set();
const ids = new WeakMap();
let lastId = 0;

// `show` is set by the page, and opens a file at a finding, a flag or a box.
export const navigation = { show: null };

export function idOf(item) {
  if (!ids.has(item)) ids.set(item, ++lastId);
  return ids.get(item);
}

// Only the first of a long list is drawn, which keeps every click quick.
export function list(key, items, rowOf) {
  const length = lengths.get(key) ?? STEP;
  const showMore = () => {
    lengths.set(key, length + 2 * STEP);
    announce();
  };
  const more = items.length > length && keyed(`more ${key}`, button(`Show more of ${items.length}`, showMore));
  return element("ul", {}, ...items.slice(0, length).map(rowOf), more && element("li", { className: "more" }, more));
}

// A button that unfolds what `content` gives, and that content or nothing.
export function fold(key, label, content) {
  const isOpen = unfolded.has(key);
  const toggle = () => {
    if (!unfolded.delete(key)) unfolded.add(key);
    announce();
  };
  const opener = button("", toggle, { className: "fold stop", ariaExpanded: isOpen });
  opener.append(...label);
  return [keyed(`fold ${key}`, opener), isOpen && content()];
}

export function placeOf(source, page) {
  const name = docOf(source).path.split("/").at(-1);
  return [name, source.outer && source.path, page === "all" ? "every page" : page && `page ${page}`].filter(Boolean).join(", ");
}

// The words before a finding, and after it.
function contextOf({ source, finding }) {
  const [WORDS, BYTES] = [5, 40];
  if (finding.words?.length) {
    const { words } = source.review.pages[finding.page - 1];
    const [first, last] = [Math.min(...finding.words), Math.max(...finding.words)];
    const textOf = (begin, end) => words.slice(Math.max(begin, 0), end).map(([text]) => text).join(" ");
    return [`${textOf(first - WORDS, first)} `, ` ${textOf(last + 1, last + 1 + WORDS)}`];
  }
  const part = textPartsOf(source.review)[finding.part];
  if (!part) return ["", ""];
  const end = finding.start + byteLength(finding.text);
  const around = [sliceOf(part, Math.max(finding.start - BYTES, 0), finding.start), sliceOf(part, end, end + BYTES)];
  return around.map((text) => text.replace(/[\x1e\x1f]/g, " | ").replace(/\ufffd/g, ""));
}

export function quotation(mention) {
  const [before, after] = contextOf(mention);
  return element("span", { dir: "auto", className: "context" }, before, element("b", {}, mention.finding.text || "(an area)"), after);
}

export function reasonButton(key, items, name) {
  const ask = async () => {
    const reason = await askText(`Why ${name} goes`, "Reason", { value: items[0].reason ?? "", placeholder: reasonOf(items[0]) });
    if (reason !== null) change(() => items.forEach((item) => set(item, "reason", reason || undefined)));
  };
  return keyed(`reason ${key}`, button(items[0].reason || "Reason", ask, { className: "small reason", ariaLabel: `Reason for ${name}: ${reasonOf(items[0]) || "none"}` }));
}

// Ticked is removed.
export function tick(key, findings, name) {
  const box = element("input", { type: "checkbox", className: "stop", ariaLabel: `Remove ${name}` });
  box.checked = findings.every((finding) => finding.accept);
  box.indeterminate = !box.checked && findings.some((finding) => finding.accept);
  box.onchange = () => change(() => findings.forEach((finding) => decide(finding, box.checked)));
  return keyed(`tick ${key}`, box);
}

export function mentionRow(mention) {
  const { source, finding } = mention;
  const place = placeOf(source, finding.page);
  const box = tick(idOf(finding), [finding], `${finding.text || finding.type} in ${place}`);
  const text = button(quotation(mention), () => navigation.show(source, finding), { className: "plain", tabIndex: -1 });
  text.append(element("small", {}, `${place} · ${Math.round(100 * finding.score)}% sure`));
  box.onkeyup = (event) => event.key !== " " && navigation.show(source, finding);
  return element("li", { className: "row mention" }, box, text, reasonButton(idOf(finding), [finding], finding.text || finding.type));
}

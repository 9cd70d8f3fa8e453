// A part of a file without pages, as a sheet with its findings marked.

import { element, fill } from "./dom.js";
import { append, change, decide } from "./model.js";
import { byteLength, sliceOf } from "./parts.js";
import { tokensOf } from "./search.js";

// Where each text node starts, in the bytes of its part.
const origins = new WeakMap();

export class TextSheet {
  constructor(source, part, sheet) {
    Object.assign(this, { source, part, sheet });
    sheet.classList.add("text");
  }

  draw(current, matches) {
    const { part } = this;
    const isHere = (one) => one.part === part.part;
    const marks = [...this.source.review.findings.filter(isHere), ...matches.filter(isHere)];
    marks.sort((a, b) => a.start - b.start);
    const rows = [[element("span", { dir: "auto" })]];
    let at = part.body[0];
    // The server ends a cell with U+001F, and a row with U+001E.
    const addUpTo = (end, wrap = (node) => node) => {
      for (const piece of sliceOf(part, at, Math.max(end, at)).split(/(\x1f ?|\x1e[ \n]?)/).filter(Boolean)) {
        if (piece[0] === "\x1e") rows.push([]);
        if (piece[0] === "\x1e" || piece[0] === "\x1f") rows.at(-1).push(element("span", { dir: "auto" }));
        else rows.at(-1).at(-1).append(wrap(this.#textNode(piece, at)));
        at += byteLength(piece);
      }
    };
    for (const mark of marks) {
      addUpTo(mark.start);
      addUpTo(mark.start + byteLength(mark.text), (node) => this.#mark(mark, node, mark === current));
    }
    addUpTo(part.body[1]);
    const lines = rows.filter((cells) => cells.some((cell) => cell.textContent.trim()));
    this.sheet.classList.toggle("table", lines.filter((cells) => cells.length > 1).length > lines.length / 2);
    fill(this.sheet, lines.map((cells) => element("div", {}, ...cells)));
  }

  #textNode(text, start) {
    const node = document.createTextNode(text);
    origins.set(node, { sheet: this, start });
    return node;
  }

  #mark(finding, node, isCurrent) {
    if (!finding.type) return element("mark", { className: "match" }, node);
    const className = `finding${finding.accept ? "" : " kept"}${finding.flag ? " flagged" : ""}${isCurrent ? " current" : ""}`;
    const onclick = () => change(() => decide(finding, !finding.accept));
    return element("mark", { className, onclick, title: `${finding.type}: ${finding.accept ? "goes" : "kept"}` }, node);
  }
}

// Makes a finding of each selected stretch. False if no text of a file is selected.
export function removeSelection() {
  const selection = getSelection();
  if (selection.isCollapsed) return false;
  const range = selection.getRangeAt(0);
  const walker = document.createTreeWalker(range.commonAncestorContainer, NodeFilter.SHOW_TEXT);
  const added = [];
  for (let node = walker.currentNode; node; node = walker.nextNode()) {
    if (!origins.has(node) || !range.intersectsNode(node)) continue;
    const { sheet, start } = origins.get(node);
    const begin = node === range.startContainer ? range.startOffset : 0;
    const chosen = node.data.slice(begin, node === range.endContainer ? range.endOffset : undefined);
    const before = node.data.slice(0, begin + chosen.length - chosen.trimStart().length);
    if (chosen.trim()) added.push([sheet, { text: chosen.trim(), start: start + byteLength(before) }]);
  }
  change(() => {
    for (const [{ source, part }, { text, start }] of added) {
      const identity = tokensOf(text).join("");
      append(source.review, "findings", { accept: true, type: "personal", text, identity, rule: "reviewer", score: 1, part: part.part, start });
    }
  });
  return added.length > 0;
}

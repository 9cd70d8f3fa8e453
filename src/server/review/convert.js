// Each page beside its Markdown.

import { fieldsOf, pictureOf } from "./api.js";
import { byId, element, fill, save } from "./dom.js";
import { loadImage, pageImage, watcherOf } from "./sheets.js";

const loads = new WeakMap();
const watcher = watcherOf(byId("pages"), (target, isNear) => loads.get(target)(isNear));

function markdownOf(page) {
  const box = element("div", { className: "markdown" });
  const lineOf = (line) => element("div", { dir: "auto", className: line.startsWith("|") ? "cells" : "" }, line);
  fill(box, page.md.split("\n").map(lineOf));
  return box;
}

function pairOf(doc, page) {
  const image = pageImage(page, `Page ${page.page}`);
  const pair = element("div", { className: "pair" }, element("div", { className: "sheet" }, image), markdownOf(page));
  loads.set(pair, (isNear) => {
    pair.isNear = isNear;
    if (isNear) loadImage(image, doc, page.page, () => pair.isNear);
  });
  watcher.observe(pair);
  const warning = page.problem && element("span", { className: "warning" }, `Incomplete: ${page.problem}`);
  return element("div", { className: "page paired" }, element("div", { className: "head" }, element("h3", {}, `Page ${page.page}`), warning), pair);
}

const resultOf = (doc) => doc.conversions?.[byId("reader").value];

// Gives what to tell the user.
export async function showConversion(doc, run) {
  const reader = byId("reader").value;
  watcher.disconnect();
  byId("file-name").textContent = doc.path;
  fill(byId("pages"), []);
  if (!resultOf(doc)) {
    const result = await run("convert", [...fieldsOf(doc), ["reader", reader], ["by_page", true]]);
    const canDraw = await pictureOf(doc, 1).then(Boolean, () => false);
    doc.conversions = { ...doc.conversions, [reader]: { ...result, canDraw } };
  }
  const result = doc.conversions[reader];
  fill(byId("pages"), result.canDraw ? result.pages.map((page) => pairOf(doc, page)) : [markdownOf(result)]);
  return result.dropped_attachments.length ? `Left out: ${result.dropped_attachments.join(", ")}` : "";
}

export function saveMarkdown(doc) {
  if (resultOf(doc)) save(`${doc.file.name.replace(/\.[^.]*$/, "")}.md`, resultOf(doc).md);
}

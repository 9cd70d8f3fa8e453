// Each page beside its Markdown.

import { fieldsOf } from "./api.js";
import { byId, element, fill, save } from "./dom.js";
import { showPages } from "./sheets.js";

function markdownOf(page) {
  const box = element("div", { className: "markdown" });
  const lineOf = (line) =>
    element("div", { dir: "auto", className: line.startsWith("|") ? "row" : "" }, line);
  fill(box, page.md.split("\n").map(lineOf));
  return box;
}

export const convertView = {
  downloadLabel: "Download Markdown",
  key: () => `convert ${byId("reader").value}`,
  takesSeveral: false,

  async read([doc], run) {
    const options = [["reader", byId("reader").value], ["by_page", true]];
    return [await run("convert", [...fieldsOf(doc), ...options])];
  },

  show(doc, result) {
    showPages(doc, result.pages, "page paired", (page, sheet) =>
      element("div", { className: "pair" }, sheet, markdownOf(page)),
    );
    return "";
  },

  async download(doc, result) {
    save(`${doc.file.name.replace(/\.[^.]*$/, "")}.md`, result.md);
    return "Saved.";
  },
};

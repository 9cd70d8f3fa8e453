// Each page beside its Markdown.

import { drawPage, fieldsOf } from "./api.js";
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
    const result = await run("convert", [...fieldsOf(doc), ...options]);
    const canDraw = await drawPage(doc, 1).then(Boolean, () => false);
    return [{ ...result, canDraw }];
  },

  show(doc, result) {
    const lacks = result.dropped_attachments.length ? `Left out: ${result.dropped_attachments.join(", ")}` : "";
    if (!result.canDraw) {
      fill(byId("pages"), [markdownOf(result)]);
      return lacks;
    }
    showPages(doc, result.pages, "page paired", (page, sheet) =>
      element("div", { className: "pair" }, sheet, markdownOf(page)),
    );
    return lacks;
  },

  async download(doc, result) {
    save(`${doc.file.name.replace(/\.[^.]*$/, "")}.md`, result.md);
    return "Saved.";
  },
};

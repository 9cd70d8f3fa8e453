// The pictures of pages, fetched as they come into view.

import { drawPage } from "./api.js";
import { byId, element, fill } from "./dom.js";

let shown = new AbortController();

// `build` gets a page and its sheet, and gives what stands under the page's heading.
export function showPages(doc, pages, className, build) {
  shown.abort();
  const { signal } = (shown = new AbortController());
  const loads = new Map();
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        watcher.unobserve(target);
        loads.get(target)();
      }
    },
    { root: byId("pages"), rootMargin: "100% 0px" },
  );
  signal.onabort = () => watcher.disconnect();

  const sectionOf = (page) => {
    const image = element("img", { alt: `Page ${page.page}`, draggable: false });
    if (page.width) image.style.setProperty("--shape", `${page.width} / ${page.height}`);
    const sheet = element("div", { className: "sheet" }, image);
    const warn = (text) => element("p", { className: "warning" }, text);
    const heading = element("h2", {}, `Page ${page.page} of ${pages.length}`);
    loads.set(sheet, async () => {
      try {
        image.src = URL.createObjectURL(await drawPage(doc, page.page, signal));
        image.onload = () => URL.revokeObjectURL(image.src);
      } catch (error) {
        heading.after(warn(error.message));
      }
    });
    watcher.observe(sheet);
    const warnings = page.status === "complete" ? [] : [warn(`Incomplete: ${page.problem}`)];
    return element("section", { className }, heading, ...warnings, build(page, sheet));
  };
  fill(byId("pages"), pages.map(sectionOf));
  byId("pages").scrollTop = 0;
}

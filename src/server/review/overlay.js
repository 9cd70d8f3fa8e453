// What is drawn over a page, in the page's own units.

import { fill, keyed, shape } from "./dom.js";
import { append, change, decide, notesOf, reasonOf, remove, set } from "./model.js";

const clamp = (value, most) => Math.min(Math.max(value, 0), most);

function place(rect, [left, top, right, bottom]) {
  const sides = { x: left, y: top, width: right - left, height: bottom - top };
  for (const [name, value] of Object.entries(sides)) rect.setAttribute(name, value);
  return rect;
}

export class Overlay {
  constructor(source, page, sheet) {
    Object.assign(this, { source, page });
    this.svg = shape("svg", { viewBox: `0 0 ${page.width} ${page.height}`, role: "group", "aria-label": `Marks on page ${page.page}` });
    sheet.append(this.svg);
    this.svg.onpointerdown = (event) => {
      if (event.button === 0 && event.target === this.svg) this.#drag(event);
    };
  }

  // `current` is the finding or flag that the list is on, and `matches` are places of a term.
  draw(current, matches) {
    const { review } = this.source;
    const isHere = ({ page }) => page === this.page.page || page === "all";
    const marked = (item, made) => {
      made.classList.toggle("current", item === current);
      return made;
    };
    const flags = [...review.flags, ...(notesOf(this.source).flags ?? [])].filter((flag) => isHere(flag) && flag.box);
    fill(this.svg, [
      ...flags.map((flag) => marked(flag, place(shape("rect", { class: "flag" }), flag.box))),
      ...matches.filter(isHere).map(({ words }) => this.#group("match", words)),
      ...review.findings.filter(isHere).map((finding) => marked(finding, this.#finding(finding))),
      ...(review.rectangles ?? []).map((box, index) => isHere(box) && marked(box, this.#box(box, index))),
    ]);
  }

  // In the middle of the part that can be seen.
  addBoxInView() {
    const { width, height } = this.page;
    const [, middle] = this.#pointOf({ clientX: 0, clientY: innerHeight / 2 });
    const top = clamp(middle - height / 40, height - height / 20);
    this.#addBox([0.4 * width, top, 0.6 * width, top + height / 20]);
  }

  #addBox(box) {
    change(() => append(this.source.review, "rectangles", { page: this.page.page, box }));
    this.svg.lastChild?.focus();
  }

  #pointOf(event) {
    const frame = this.svg.getBoundingClientRect();
    const scale = this.page.width / frame.width;
    return [
      clamp((event.clientX - frame.left) * scale, this.page.width),
      clamp((event.clientY - frame.top) * scale, this.page.height),
    ];
  }

  #drag(start) {
    const [x, y] = this.#pointOf(start);
    const boxTo = ([u, v]) => [Math.min(x, u), Math.min(y, v), Math.max(x, u), Math.max(y, v)];
    const draft = shape("rect", { class: "box" });
    this.svg.append(draft);
    this.svg.setPointerCapture(start.pointerId);
    this.svg.onpointermove = (event) => place(draft, boxTo(this.#pointOf(event)));
    this.svg.onpointerup = this.svg.onpointercancel = (event) => {
      this.svg.onpointermove = this.svg.onpointerup = this.svg.onpointercancel = null;
      draft.remove();
      const box = boxTo(this.#pointOf(event));
      const isClick = Math.min(box[2] - box[0], box[3] - box[1]) < this.page.width / 300;
      if (event.type === "pointerup" && !isClick) this.#addBox(box);
    };
  }

  // Words that follow each other on a line are one shape, as they will be one bar.
  #group(className, words = []) {
    const group = shape("g", { class: className });
    words.forEach((index, i) => {
      const [, x, y, width, , angle, size, rise] = this.page.words[index];
      const [, nextX, nextY] = this.page.words[words[i + 1]] ?? [];
      const gap = angle === 0 && Math.abs(nextY - y) < size / 2 ? nextX - x - width : -1;
      const margin = size / 10;
      const right = width + (gap > 0 && gap < size ? gap - margin : margin);
      const rect = shape("rect", { transform: `translate(${x} ${y}) rotate(${angle})` });
      group.append(place(rect, [-margin, -rise - margin, right, size - rise + margin]));
    });
    return group;
  }

  #finding(finding) {
    const group = this.#group(`finding${finding.accept ? "" : " kept"}${finding.flag ? " flagged" : ""}`, finding.words);
    group.append(...(finding.regions ?? []).map((corners) => shape("polygon", { points: corners.join(" ") })));
    const title = group.appendChild(shape("title"));
    title.textContent = [finding.type, finding.accept ? reasonOf(finding) : "kept"].filter(Boolean).join(": ");
    group.onclick = () => change(() => decide(finding, !finding.accept));
    return group;
  }

  #box(rectangle, index) {
    const label = `Box on ${rectangle.page === "all" ? "every page" : `page ${rectangle.page}`}`;
    const rect = keyed(`box ${index}`, shape("rect", { class: "box", tabindex: 0, role: "img", "aria-label": label }));
    rect.onkeydown = (event) => {
      const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
      if (event.key === "Delete" || event.key === "Backspace")
        return change(() => remove(this.source.review, "rectangles", (one) => one === rectangle));
      if (!steps[event.key]) return;
      event.preventDefault();
      const [axis, sign] = steps[event.key];
      const [box, step] = [[...rectangle.box], this.page.width / 100];
      const limit = axis === 0 ? this.page.width : this.page.height;
      const size = box[axis + 2] - box[axis];
      if (!event.shiftKey) box[axis] = clamp(box[axis] + sign * step, limit - size);
      const wanted = event.shiftKey ? Math.max(size + sign * step, step) : size;
      box[axis + 2] = clamp(box[axis] + wanted, limit);
      change(() => set(rectangle, "box", box));
    };
    return place(rect, rectangle.box);
  }
}

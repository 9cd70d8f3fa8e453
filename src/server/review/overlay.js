// What is drawn over a page, in the page's own units.

import { fill, shape } from "./dom.js";

const clamp = (value, most) => Math.min(Math.max(value, 0), most);

function place(rect, [left, top, right, bottom]) {
  const sides = { x: left, y: top, width: right - left, height: bottom - top };
  for (const [name, value] of Object.entries(sides)) rect.setAttribute(name, value);
  return rect;
}

export class Overlay {
  // `onBox` gets each box that is drawn with the pointer.
  constructor(page, sheet, onBox) {
    this.page = page;
    this.svg = shape("svg", { viewBox: `0 0 ${page.width} ${page.height}` });
    this.matches = shape("g");
    this.svg.append(this.matches);
    sheet.append(this.svg);
    this.svg.onpointerdown = (event) => {
      if (event.button === 0 && event.target === this.svg) this.#drag(event, onBox);
    };
  }

  #pointOf(event) {
    const frame = this.svg.getBoundingClientRect();
    const scale = this.page.width / frame.width;
    return [
      clamp((event.clientX - frame.left) * scale, this.page.width),
      clamp((event.clientY - frame.top) * scale, this.page.height),
    ];
  }

  #drag(start, onBox) {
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
      if (event.type === "pointerup" && !isClick) onBox(box);
    };
  }

  #wordShape(index) {
    const [, x, y, width, , angle, size, rise] = this.page.words[index];
    const margin = size / 10;
    const rect = shape("rect", { transform: `translate(${x} ${y}) rotate(${angle})` });
    return place(rect, [-margin, -rise - margin, width + margin, size - rise + margin]);
  }

  addFinding(finding) {
    const group = shape("g", { class: "finding" });
    fill(group, [
      ...(finding.words ?? []).map((word) => this.#wordShape(word)),
      ...(finding.regions ?? []).map((corners) => shape("polygon", { points: corners.join(" ") })),
    ]);
    return this.svg.appendChild(group);
  }

  addFlag(flag) {
    const box = flag.box ?? [0, 0, this.page.width, this.page.height];
    return this.svg.appendChild(place(shape("rect", { class: "flag" }), box));
  }

  showMatches(words) {
    this.matches.setAttribute("class", "match");
    fill(this.matches, words.map((word) => this.#wordShape(word)));
  }

  // The keys change `rectangle.box`.
  addBox(rectangle, onDelete) {
    const label = `Box on page ${this.page.page}`;
    const rect = shape("rect", { class: "box", tabindex: 0, role: "img", "aria-label": label });
    rect.onkeydown = (event) => {
      const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
      if (event.key === "Delete" || event.key === "Backspace") return onDelete();
      if (!steps[event.key]) return;
      event.preventDefault();
      const [axis, sign] = steps[event.key];
      const [box, step] = [rectangle.box, this.page.width / 100];
      const limit = axis === 0 ? this.page.width : this.page.height;
      const size = box[axis + 2] - box[axis];
      if (!event.shiftKey) box[axis] = clamp(box[axis] + sign * step, limit - size);
      const wanted = event.shiftKey ? Math.max(size + sign * step, step) : size;
      box[axis + 2] = clamp(box[axis] + wanted, limit);
      place(rect, box).scrollIntoView({ block: "nearest" });
    };
    return this.svg.appendChild(place(rect, rectangle.box));
  }

  // A box in the middle of the part that can be seen.
  boxInView() {
    const { width, height } = this.page;
    const [, middle] = this.#pointOf({ clientX: 0, clientY: innerHeight / 2 });
    const top = clamp(middle - height / 40, height - height / 20);
    return [0.4 * width, top, 0.6 * width, top + height / 20];
  }
}

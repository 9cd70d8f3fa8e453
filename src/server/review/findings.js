// The list beside the pages: flags, and findings by type and by person or value.

import { byId, counted, element, fill, groupBy } from "./dom.js";

const REASONS = {
  unread_writing: "Writing that could not be read",
  picture: "A picture",
  poor_ocr: "Poor OCR",
  language: "A language that the detector does not know",
  covered_text: "Text under an older box",
  barcode_search: "A barcode may have been missed",
  incomplete_page: "An incomplete page",
  dropped_attachment: "An attachment or a part that was left out",
  hidden_content: "Hidden content that was removed",
  black_box: "A black shape, with what it covers still under it",
  speaker_notes: "Speaker notes",
  table_row: "A row that does not fit its table's header",
};

export const describeReason = (reason) => REASONS[reason] ?? reason;
const likenessOf = (finding) => JSON.stringify([finding.type, finding.identity]);
const isCovered = (flag, review) => review.rectangles.some(({ box }) => box === flag.box);
export const openFlags = (review) => review.flags.filter((flag) => !flag.isLeft && !isCovered(flag, review));

function row(text, note, className = "") {
  const box = element("input", { type: "checkbox" });
  const parts = [box, element("bdi", {}, text), element("small", {}, note)];
  return { box, label: element("label", { className }, ...parts) };
}

export class FindingsList {
  // `reviews` are those of all the files. `marks` has the shape of each flag, finding and box.
  // `onCover` draws a box over a flag's place.
  constructor(review, reviews, marks, onChange, onCover) {
    Object.assign(this, { review, marks, onChange, onCover, boxes: [] });
    this.alike = groupBy(reviews.flatMap((one) => one.findings), likenessOf);
    const flags = review.flags.map((flag) => this.#flagItem(flag));
    fill(byId("flags"), flags.length ? this.#section("Look here", flags) : []);

    const types = [...groupBy(review.findings, (finding) => finding.type)];
    types.sort(([a], [b]) => (b === "person") - (a === "person") || a.localeCompare(b));
    const sections = types.flatMap(([type, findings]) => this.#typeSection(type, findings));
    const drawn = review.rectangles.map((rectangle) => this.#boxItem(rectangle));
    if (drawn.length) sections.push(...this.#section("Boxes", drawn));
    fill(byId("findings"), sections.length ? sections : [element("p", {}, "Nothing was found.")]);
    this.refresh();
  }

  #section(heading, items) {
    const list = element("ul");
    fill(list, items);
    return [element("h2", {}, heading), list];
  }

  #follow(box, subject) {
    const mark = this.marks.get(subject);
    box.onfocus = () => {
      mark.classList.add("current");
      mark.scrollIntoView({ block: "nearest" });
    };
    box.onblur = () => mark.classList.remove("current");
  }

  // A tick means "remove" in the rest of the list, so a flag has buttons.
  #flagItem(flag) {
    const choice = (text, onclick) => {
      const button = element("button", { type: "button", onclick }, text);
      this.#follow(button, flag);
      return button;
    };
    const leave = choice("Leave", () => {
      flag.isLeft = !flag.isLeft;
      leave.ariaPressed = flag.isLeft;
      this.refresh();
    });
    leave.ariaPressed = Boolean(flag.isLeft);
    const cover = choice("Cover", () => this.onCover(flag.page, flag.box));
    const name = element("span", {}, describeReason(flag.reason));
    const choices = isCovered(flag, this.review) ? ["covered"] : flag.box ? [cover, leave] : [leave];
    return element("li", { className: "stop" }, name, element("small", {}, `page ${flag.page}`), ...choices);
  }

  #boxItem(rectangle) {
    const { box, label } = row("Box", `page ${rectangle.page}`, "stop");
    box.checked = true;
    box.onchange = () => this.marks.get(rectangle).onkeydown({ key: "Delete" });
    this.#follow(box, rectangle);
    return element("li", {}, label);
  }

  #tick(findings, text, note, className) {
    const { box, label } = row(text, note, className);
    box.onchange = () => this.accept(findings, box.checked);
    this.boxes.push([box, findings]);
    return { box, label };
  }

  #typeSection(type, findings) {
    const groups = [...groupBy(findings, likenessOf)].map(([likeness, here]) => {
      const all = this.alike.get(likeness);
      const mentions = here.map((finding) => this.#mention(finding, all));
      if (all.length === 1) return mentions[0];
      const fullest = here.reduce((a, b) => (b.text.length > a.text.length ? b : a)).text;
      const elsewhere = all.length > here.length ? ` + ${all.length - here.length} in other files` : "";
      const { label } = this.#tick(all, fullest || "All", `${here.length}${elsewhere}`, "group");
      return element("li", {}, label, this.#section("", mentions)[1]);
    });
    return this.#section(this.#tick(findings, type.replaceAll("_", " "), "").label, groups);
  }

  #mention(finding, alike) {
    const text = finding.text || "(an area)";
    const { box, label } = this.#tick([finding], text, `page ${finding.page}`, "stop");
    box.onkeydown = (event) => {
      if (event.key === "a" && !event.ctrlKey && !event.metaKey) this.accept(alike, !finding.accept);
    };
    this.#follow(box, finding);
    this.marks.get(finding).onclick = () => {
      this.accept([finding], !finding.accept);
      box.focus();
    };
    return element("li", {}, label);
  }

  accept(findings, isAccepted) {
    for (const finding of findings) finding.accept = isAccepted;
    this.refresh();
  }

  refresh() {
    for (const [box, findings] of this.boxes) {
      box.checked = findings.every((finding) => finding.accept);
      box.indeterminate = !box.checked && findings.some((finding) => finding.accept);
    }
    const { findings, rectangles } = this.review;
    for (const finding of findings) this.marks.get(finding).classList.toggle("kept", !finding.accept);
    const kept = findings.filter((finding) => !finding.accept).length;
    const open = openFlags(this.review).length;
    const look = open ? `, ${counted(open, "place")} to look at` : "";
    this.onChange(`${findings.length - kept + rectangles.length} to remove, ${kept} kept${look}`);
  }
}

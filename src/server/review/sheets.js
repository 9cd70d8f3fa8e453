// The pictures of pages, fetched as they come into view.

import { pictureOf } from "./api.js";
import { element } from "./dom.js";

// Calls `onView` with each watched element as it comes near the view of `root`, and as it leaves.
export function watcherOf(root, onView) {
  const tell = (entries) => entries.forEach(({ target, isIntersecting }) => onView(target, isIntersecting));
  return new IntersectionObserver(tell, { root, rootMargin: "60% 0px" });
}

export function pageImage(page, alt) {
  const image = element("img", { alt, draggable: false });
  if (page.width) image.style.setProperty("--shape", `${page.width} / ${page.height}`);
  return image;
}

// A page that is only scrolled past is not asked for.
export async function loadImage(image, source, number, isInView) {
  const PAUSE = 60;
  if (image.src || !source.file) return;
  await new Promise((resolve) => setTimeout(resolve, source.pictures?.has(number) ? 0 : PAUSE));
  if (!isInView()) return;
  try {
    image.src = await pictureOf(source, number);
  } catch (error) {
    image.title = error.message;
  }
}

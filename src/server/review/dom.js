// A document's words reach the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function shape(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// `key` finds it again after its list has been drawn anew, so that it keeps the focus.
export function keyed(key, made) {
  made.dataset.key = key;
  return made;
}

export const button = (text, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, text);

export function fill(parent, children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
  if (!key) return;
  const twin = parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  (twin ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

// Gives false if the user declines.
export function ask(title, ...body) {
  const dialog = byId("question");
  byId("question-title").textContent = title;
  fill(byId("question-body"), body);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "ok")));
}

// Gives null if the user declines.
export async function askText(title, label, properties = {}) {
  const input = element("input", { type: "text", dir: "auto", autocomplete: "off", maxLength: 300, ...properties });
  return (await ask(title, element("label", {}, `${label} `, input))) ? input.value : null;
}

export const askSecret = (title) => askText(title, "Secret", { type: "password", maxLength: 10_000 });

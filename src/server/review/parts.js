// The text of a file that has no pages. Its findings count bytes of UTF-8, and JavaScript does not.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoded = new WeakMap();

export const byteLength = (text) => encoder.encode(text).length;

export function sliceOf(part, begin, end) {
  if (!encoded.has(part)) encoded.set(part, encoder.encode(part.text));
  return decoder.decode(encoded.get(part).subarray(begin, end));
}

export const textPartsOf = (review) => (review.parts ?? []).filter((part) => "part" in part);

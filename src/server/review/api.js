import { askSecret } from "./dom.js";

export const NEEDS_PASSWORD = 4;
let token = "";

const errorOf = ({ detail, code }) => Object.assign(new Error(detail), { code });

// `fields` are pairs. A file is a File.
async function post(path, fields, accept, signal) {
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  for (;;) {
    const headers = { Accept: accept, ...(token && { Authorization: `Bearer ${token}` }) };
    const reply = await fetch(path, { method: "POST", body, headers, signal });
    if (reply.ok) return reply;
    if (reply.status === 429) {
      await new Promise((resolve) => setTimeout(resolve, 2000));
    } else if (reply.status !== 401 || !(token = await askSecret("The server's token"))) {
      throw errorOf(await reply.json());
    }
  }
}

export async function runJob(job, fields, signal, onProgress) {
  const reply = await post(`api/${job}`, fields, "application/x-ndjson", signal);
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", part; !(part = await reader.read()).done; ) {
    const lines = part.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop();
    for (const { progress, result, error } of lines.map((line) => JSON.parse(line))) {
      if (error) throw errorOf(error);
      if (result) return result;
      onProgress(progress);
    }
  }
  throw new Error("the server ended the job without a result");
}

export const fieldsOf = (doc) => [["files", doc.file], ["password", doc.password ?? ""]];

// The address of a page's picture. A page and its thumbnail share one.
export function pictureOf(doc, page) {
  const MOST_HELD = 60;
  const pictures = (doc.pictures ??= new Map());
  const drawn = async () =>
    URL.createObjectURL(await (await post("api/page", [...fieldsOf(doc), ["page", page]], "image/jpeg")).blob());
  if (!pictures.has(page)) {
    pictures.set(page, drawn());
    pictures.get(page).catch(() => pictures.delete(page));
  }
  for (const [oldest, picture] of pictures) {
    if (pictures.size <= MOST_HELD) break;
    pictures.delete(oldest);
    picture.then(URL.revokeObjectURL, () => {});
  }
  return pictures.get(page) ?? drawn();
}

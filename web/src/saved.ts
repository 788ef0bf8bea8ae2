/** The user's work, kept in the browser's storage and carried in a link's fragment. */

import { fromBase64 } from "./dom";

const FIELDS = ["domain", "problem", "cap", "story", "question", "tab"] as const;
export type Work = Record<(typeof FIELDS)[number], string>;

export const MAX_BYTES = 4_000_000;
const KEY = `pddlkit:${location.pathname.replace(/index\.html$/, "")}`;
const PREFIX = "#v1=";

export function stored(): Partial<Work> {
  try {
    return fields(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** False if the browser refused. */
export function store(work: Work): boolean {
  try {
    localStorage.setItem(KEY, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

export async function toFragment(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Partial<Work>> {
  if (!fragment.startsWith(PREFIX)) throw new Error("unknown kind of link");
  const bytes = fromBase64(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_BYTES) throw new Error("too large");
      output.enqueue(chunk);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return fields(await new Response(unpacked.pipeThrough(bounded)).text());
}

function fields(json: string): Partial<Work> {
  const data = JSON.parse(json);
  return Object.fromEntries(
    FIELDS.filter((name) => typeof data[name] === "string").map((name) => [name, data[name]]),
  );
}

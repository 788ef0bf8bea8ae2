/** The user's work, kept in the browser's storage and carried in a link's fragment. */

const FIELDS = ["domain", "problem", "cap", "story", "question", "tab"] as const;
export type Work = Record<(typeof FIELDS)[number], string>;

export const MAX_BYTES = 4_000_000;
const KEY = `pddlkit:${location.pathname.replace(/index\.html$/, "")}`;
const PREFIX = "#v1=";

/** `:own` holds the last files that the user wrote, whatever was looked at since. */
type Slot = "" | ":own";

export function stored(slot: Slot = ""): Partial<Work> {
  try {
    return fields(localStorage.getItem(KEY + slot) ?? "{}");
  } catch {
    return {};
  }
}

/** False if the browser refused. */
export function store(work: Partial<Work>, slot: Slot = ""): boolean {
  try {
    localStorage.setItem(KEY + slot, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

export async function toFragment(work: Work): Promise<string> {
  const plain = new Blob([JSON.stringify(work)]);
  if (plain.size > MAX_BYTES) throw new Error("A link can carry 4 MB in all, and this is more.");
  const packed = plain.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Partial<Work>> {
  if (!fragment.startsWith(PREFIX)) throw new Error("a newer kind of link");
  const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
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

import type { Reply, Request } from "./api";

const folder = new URL("../python/", self.location.href).href;
const reply = (message: Reply) => self.postMessage(message);

async function start(): Promise<(method: string, values: unknown[]) => object> {
  const { loadPyodide }: typeof import("pyodide") = await import(
    /* @vite-ignore */ `${folder}pyodide.mjs`
  );
  // Pyodide waits for ever if its WebAssembly is missing, so ask for that here too.
  const [pyodide, source] = await Promise.all([
    loadPyodide({ indexURL: folder }),
    get("pddlkit.zip"),
    get("pyodide.asm.wasm", "HEAD"),
    get("python_stdlib.zip", "HEAD"),
  ]);
  pyodide.unpackArchive(await source.arrayBuffer(), "zip");
  const playground = pyodide
    .pyimport("pddlkit.playground")
    .Playground((progress: string) => reply({ progress }));
  return (method, values) => {
    const answer = JSON.parse(playground.answer(method, JSON.stringify(values)));
    if (method !== "export" || answer.error) return answer;
    const content = pyodide.FS.readFile(answer.result);
    pyodide.FS.unlink(answer.result);
    return {
      result: new Blob([content as Uint8Array<ArrayBuffer>], { type: "application/octet-stream" }),
    };
  };
}

async function get(name: string, method = "GET"): Promise<Response> {
  const response = await fetch(folder + name, { method, cache: "no-cache" });
  const isPage = response.headers.get("content-type")?.startsWith("text/html");
  if (!response.ok || isPage) throw new Error(`${name} is missing`);
  return response;
}

const started = start();
started.then(
  () => reply({ ready: true }),
  (error) => reply({ failure: String(error?.message ?? error) }),
);

self.onmessage = async ({ data: { id, method, values } }: MessageEvent<Request>) => {
  const answer = await started;
  try {
    reply({ id, ...answer(method, values) });
  } catch (error) {
    reply({ id, error: `Python failed: ${String(error).trim().split("\n").at(-1)}` });
  }
};

import type { Reply, Request } from "./api";

const folder = new URL("../python/", self.location.href).href;
const reply = (message: Reply) => self.postMessage(message);

async function start(): Promise<(method: string, values: string) => string> {
  const { loadPyodide }: typeof import("pyodide") = await import(
    /* @vite-ignore */ `${folder}pyodide.mjs`
  );
  // Pyodide waits for ever if its WebAssembly is missing, so ask for that here too.
  const [pyodide, source] = await Promise.all([
    loadPyodide({ indexURL: folder }),
    get("pddlkit.zip"),
    get("pyodide.asm.wasm", "HEAD"),
  ]);
  pyodide.unpackArchive(await source.arrayBuffer(), "zip");
  const playground = pyodide
    .pyimport("pddlkit.playground")
    .Playground((progress: string) => reply({ progress }));
  return (method, values) => playground.answer(method, values);
}

async function get(name: string, method = "GET"): Promise<Response> {
  const response = await fetch(folder + name, { method, cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} gave status ${response.status}`);
  return response;
}

const started = start();
started.then(
  () => reply({ ready: true }),
  (error) => reply({ failure: String(error) }),
);

self.onmessage = async ({ data: { id, method, values } }: MessageEvent<Request>) => {
  const answer = await started;
  try {
    reply({ id, ...JSON.parse(answer(method, JSON.stringify(values))) });
  } catch (error) {
    reply({ id, error: `Python failed: ${String(error).trim().split("\n").at(-1)}` });
  }
};

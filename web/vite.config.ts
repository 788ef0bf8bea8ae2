import { readdirSync, readFileSync, statSync } from "node:fs";
import { zipSync } from "fflate";
import { defineConfig, type Plugin } from "vite";

const PYODIDE = [
  "pyodide.mjs",
  "pyodide.asm.mjs",
  "pyodide.asm.wasm",
  "pyodide-lock.json",
  "python_stdlib.zip",
];

/** Puts Pyodide and the package's own source beside the page. */
function python(): Plugin {
  return {
    name: "python",
    generateBundle() {
      const emit = (name: string, source: Uint8Array) =>
        this.emitFile({ type: "asset", fileName: `python/${name}`, source });
      for (const name of PYODIDE) emit(name, readFileSync(`node_modules/pyodide/${name}`));
      const files = readdirSync("../src/pddlkit", { recursive: true, encoding: "utf8" })
        .map((name) => `pddlkit/${name.replaceAll("\\", "/")}`)
        .filter((name) => !/\.(pyc|so|pyd)$/.test(name) && statSync(`../src/${name}`).isFile());
      const entries = files.map((name) => [name, readFileSync(`../src/${name}`)]);
      emit("pddlkit.zip", zipSync(Object.fromEntries(entries)));
    },
  };
}

export default defineConfig({
  base: "./",
  plugins: [python()],
  worker: { format: "es" },
  build: { target: "es2022" },
});

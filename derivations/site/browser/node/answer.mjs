// Answers calls as a reader's worker does, from the same packs: a line of JSON in, a line of JSON out.
// Usage: node answer.mjs SCRATCH_FOLDER ENGINE_PACK PACK...
import { readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { startPython } from "../static/python.js";
import { unpack } from "../static/unpack.js";

const [scratch, ...files] = process.argv.slice(2);
const [engine, ...packs] = await Promise.all(files.map((file) => unpack(readFileSync(file))));
for (const [name, bytes] of engine) writeFileSync(join(scratch, name), bytes);
const { loadPyodide } = await import(pathToFileURL(join(scratch, "pyodide.mjs")));
const answer = await startPython(loadPyodide, { indexURL: scratch + sep, stdout: console.error }, packs, () => {});

for await (const line of createInterface({ input: process.stdin })) {
  const { name, parameters } = JSON.parse(line);
  console.log(JSON.stringify(answer(name, parameters)));
}

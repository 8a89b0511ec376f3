// The first message brings the packs, and each later one a call. It replies to each.
import { startPython } from "./python.js";
import { importFrom } from "./unpack.js";

const NOWHERE = "/pack/";
let answer;

async function start([engine, ...installed]) {
  // Pyodide fetches its own files. It gets them from the pack, and nothing from the network.
  self.fetch = async (url) => {
    const bytes = engine.get(new URL(url, location).pathname.replace(NOWHERE, ""));
    return new Response(bytes, { status: bytes ? 200 : 404, headers: { "Content-Type": "application/wasm" } });
  };
  const { loadPyodide } = await importFrom(engine, "pyodide.mjs");
  const options = {
    indexURL: new URL(NOWHERE, location).href,
    createPyodideModule: (await importFrom(engine, "pyodide.asm.mjs")).default,
  };
  answer = await startPython(loadPyodide, options, installed, (progress) => postMessage({ progress }));
}

onmessage = async ({ data }) => {
  try {
    postMessage({ result: data.packs ? await start(data.packs) : answer(data.name, data.parameters) });
  } catch (error) {
    // Anything but a Python exception, such as an overflow of the stack, leaves Python unusable.
    postMessage({ failure: answer && error.type ? "python" : "crashed", message: error.message });
  }
};

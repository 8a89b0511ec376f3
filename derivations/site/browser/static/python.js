// Starts Python with the files of some packs installed, in a browser's worker or under Node.
// Returns a function from a call's name and arguments to its answer.
export async function startPython(loadPyodide, options, packs, onProgress) {
  const python = await loadPyodide({ ...options, env: { PYTHONHASHSEED: "0" }, jsglobals: {} });
  const home = python.runPython("import site; site.getsitepackages()[0]");
  for (const [name, bytes] of packs.flatMap((files) => [...files])) {
    const path = `${home}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, bytes, { canOwn: true });
  }
  python.runPython("import importlib; importlib.invalidate_caches()");
  const calls = python.pyimport("derivations.site.browser.calls");
  calls.listeners.append((progress) => onProgress(JSON.parse(progress)));
  return (name, parameters) => JSON.parse(calls.answer(name, JSON.stringify(parameters)));
}

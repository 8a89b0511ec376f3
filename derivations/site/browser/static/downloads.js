// Fetches packs, and keeps them for later pages. A host's headers can't be relied on for that, and
// IndexedDB, unlike the Cache API, also works under plain HTTP.
import { Failure } from "./failure.js";
import { unpack } from "./unpack.js";

const HOME = new URL(".", import.meta.url);
const SILENCE = 60_000; // ms without a byte, after which a download has failed
const held = new Map(); // by file name, for a browser that allows no storage
let manifest;
let hasFailed = false; // then the browser's own cache may hold a damaged pack

async function inStore(mode, act) {
  const done = (request) =>
    new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
  try {
    const opening = indexedDB.open(`derivations.packs:${HOME.pathname}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("packs");
    const database = await done(opening);
    return await done(act(database.transaction("packs", mode).objectStore("packs"))).finally(() => database.close());
  } catch {
    return undefined; // forbidden, or full
  }
}

async function download(file, signal, onBytes, cache) {
  const silence = new AbortController();
  const stop = () => silence.abort();
  let timer = setTimeout(stop, SILENCE);
  signal?.addEventListener("abort", stop);
  try {
    signal?.throwIfAborted();
    const answer = await fetch(new URL(file, HOME), { signal: silence.signal, cache });
    if (!answer.ok) throw new Error(`${file}: ${answer.status}`);
    const [reader, chunks] = [answer.body.getReader(), []];
    for (let chunk; (chunk = (await reader.read()).value); ) {
      clearTimeout(timer);
      timer = setTimeout(stop, SILENCE);
      chunks.push(chunk);
      onBytes(chunk.length);
    }
    return await new Blob(chunks).arrayBuffer();
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

// A new edition of a pack takes the place of the old one. One that is damaged counts as absent.
async function kept(name, file) {
  const stored = held.get(file) ?? (await inStore("readonly", (store) => store.get(name)));
  return stored?.file === file ? unpack(stored.packed).catch(() => undefined) : undefined;
}

async function fetched(name, file, signal, onBytes) {
  const packed = await download(file, signal, onBytes, hasFailed ? "reload" : "force-cache");
  const files = await unpack(packed);
  held.set(file, { file, packed });
  await inStore("readwrite", (store) => store.put({ file, packed }, name));
  return files;
}

// The files of each named pack. Packs that arrived whole are not fetched again after a failure.
export async function packs(names, { signal, onProgress } = {}) {
  if (!globalThis.DecompressionStream) throw new Failure("crashed", "no DecompressionStream");
  try {
    manifest ??= await new Response(await download("packs.json", signal, () => {}, "no-cache")).json();
    const wanted = names.map((name) => ({ name, ...manifest[name] }));
    const found = await Promise.all(wanted.map(({ name, file }) => kept(name, file)));
    const total = wanted.reduce((sum, { size }, at) => sum + (found[at] ? 0 : size), 0);
    let loaded = 0;
    const onBytes = (count) => onProgress?.({ stage: "download", loaded: (loaded += count), total });
    if (total) onBytes(0);
    for (const [at, { name, file }] of wanted.entries()) found[at] ??= await fetched(name, file, signal, onBytes);
    return found;
  } catch (error) {
    manifest = undefined; // the site may have been published anew
    hasFailed = true;
    throw signal?.aborted ? new Failure("cancelled") : new Failure("download", error.message);
  }
}

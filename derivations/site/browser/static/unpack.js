// Takes apart a pack of `packs.py`. Throws if it is cut short or damaged: gzip has a checksum.
export async function unpack(packed) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let at = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  return new Map(index.map(([name, size]) => [name, bytes.subarray(at, (at += size))]));
}

export async function importFrom(files, name) {
  return import(URL.createObjectURL(new Blob([files.get(name)], { type: "text/javascript" })));
}

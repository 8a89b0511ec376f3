// The way to the checker in the browser, or null where a site does not offer it.
const browserOffer = document.querySelector('meta[name="dv-browser"]');
const browserHome = new URL("browser/", document.currentScript.src);
const browserModules = new Map();

// A browser remembers an import that failed. So a module, and all that it imports, are first
// fetched in a way that it forgets.
async function fetchModule(url, seen) {
  if (seen.has(url.href)) return;
  seen.add(url.href);
  const answer = await fetch(url);
  if (!answer.ok) throw new Error(`${url}: ${answer.status}`);
  const imports = [...(await answer.text()).matchAll(/^import [^;]*"(\.[^"]+)";/gm)];
  await Promise.all(imports.map(([, name]) => fetchModule(new URL(name, url), seen)));
}

const browser = browserOffer && location.protocol !== "file:" ? {
  megabytes: Number(browserOffer.content),
  async load(name) {
    const url = new URL(name, browserHome);
    if (!browserModules.has(name)) {
      await fetchModule(url, new Set());
      browserModules.set(name, import(url));
    }
    return browserModules.get(name);
  },
} : null;

// The buttons that run a function stay hidden until their script has come.
const offerRunners = () => article.querySelector("dv-runner") && browser?.load("runner.js").catch(() => {});
onPage(offerRunners);
addEventListener("online", offerRunners);

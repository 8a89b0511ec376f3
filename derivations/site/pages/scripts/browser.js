// The way to the checker in the browser, or null where a site does not offer it.
const browserOffer = document.querySelector('meta[name="dv-browser"]');
const browserHome = new URL("browser/", document.currentScript.src);
const browser = browserOffer && location.protocol !== "file:" ? {
  megabytes: Number(browserOffer.content),
  // A browser remembers an import that failed, so the network is tried first in a way that it forgets.
  async load(name) {
    const answer = await fetch(new URL(name, browserHome));
    if (!answer.ok) throw new Error(`${name}: ${answer.status}`);
    await answer.blob();
    return import(answer.url);
  },
} : null;

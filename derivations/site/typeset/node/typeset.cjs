// Typesets LaTeX with MathJax: one JSON request a line in, one JSON answer a line out.
// Usage: node typeset.cjs NODE_MODULES
const path = require("node:path");
const readline = require("node:readline");

const PACKAGES = ["boldsymbol", "mathtools"];
const BREAK_WIDER_THAN = 13; // em; a shorter inline formula stays in one piece
const MACRO_TABLES = ["new-Command", "new-Environment", "new-Delimiter"];

const settings = {
  loader: {
    load: ["input/tex", "output/chtml", "a11y/assistive-mml", ...PACKAGES.map((p) => `[tex]/${p}`)],
  },
  tex: {
    packages: { "[+]": PACKAGES, "[-]": ["noundefined"] },
    macros: { bm: ["\\boldsymbol{#1}", 1] },
    formatError: (_, error) => {
      throw error;
    },
  },
  chtml: { fontURL: "fonts" },
};

async function serve(MathJax) {
  const { adaptor, output, input, document } = MathJax.startup;
  let item;
  output.postFilters.add(({ math }) => void (item = math));
  input[0].postFilters.add(({ data }) =>
    data.root.walkTree((node) => {
      for (const name of ["data-latex", "data-latex-item"]) node.attributes?.unset(name);
    }),
  );

  function convert(latex, display, breaks) {
    output.options.linebreaks.inline = breaks;
    // One formula's macros must not reach the next, since each is cached alone.
    for (const table of MACRO_TABLES) input[0].parseOptions.handlers.retrieve(table).map.clear();
    return MathJax.tex2chtmlPromise(latex, { display });
  }

  async function typeset({ latex, display }) {
    let node = await convert(latex, display, false);
    const width = Math.ceil(output.getBBox(item, document).w * 100) / 100;
    if (!display && width > BREAK_WIDER_THAN) node = await convert(latex, display, true);
    // A theme's search would read each formula twice: as glyphs, and as the MathML beside them.
    adaptor.setAttribute(adaptor.tags(node, "mjx-assistive-mml")[0], "data-search-exclude", "");
    return { html: adaptor.outerHTML(node), width };
  }

  const styles = () => adaptor.cssText(MathJax.chtmlStylesheet());

  // Every kind of node is styled from the start, so that the rules always come in one order.
  for (const kind of output.factory.getKinds()) output.wrapperUsage.add(kind);
  await convert("x", false, false);
  styles();

  for await (const line of readline.createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const answer = request.styles
      ? { css: styles() }
      : await typeset(request).catch((error) => ({ error: error.message ?? String(error) }));
    process.stdout.write(`${JSON.stringify(answer)}\n`);
  }
}

console.log = console.warn; // standard output is for answers alone
require(path.join(process.argv[2], "mathjax")).init(settings).then(serve);

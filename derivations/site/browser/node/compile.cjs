// Replaces each module in a folder by its bytecode, which only Pyodide's own Python can write.
// Usage: node compile.cjs NODE_MODULES FOLDER
const path = require("node:path");

const [modules, folder] = process.argv.slice(2);
// Docstrings are a quarter of the download. Python's own option would drop assertions with them.
const COMPILE = `
import ast, importlib.util, marshal, pathlib, warnings

def without_docstrings(node):
    if ast.get_docstring(node, clean=False):
        node.body[0].value.value = ""
    for inner in node.body:
        if isinstance(inner, ast.FunctionDef | ast.ClassDef):
            without_docstrings(inner)
    return node

warnings.simplefilter("ignore")
for file in list(pathlib.Path("/work").rglob("*.py")):
    name, tree = str(file.relative_to("/work")), without_docstrings(ast.parse(file.read_bytes()))
    code = marshal.dumps(compile(tree, name, "exec"))
    file.with_suffix(".pyc").write_bytes(importlib.util.MAGIC_NUMBER + bytes(12) + code)
    file.unlink()
`;

require(path.join(modules, "pyodide"))
  .loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } })
  .then((python) => {
    python.mountNodeFS("/work", folder);
    python.runPython(COMPILE);
  })
  .catch((error) => {
    console.error(error.message);
    process.exit(1);
  });

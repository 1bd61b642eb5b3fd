// The Node end of pyodide.py.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, script] = process.argv.slice(2);
const imported = (name) => import(pathToFileURL(`${folder}/${name}`));

try {
  const fsInit = (disk, { sitePackages }) =>
    disk.writeFile(`${sitePackages}/sitecustomize.py`, readFileSync(`${folder}/sitecustomize.py`, "utf8"));
  const pyodide = await (await imported("pyodide.mjs")).loadPyodide({ indexURL: folder, fsInit });
  pyodide.registerJsModule("geos_wasm", await (await imported("geos.mjs")).default({ errorHandler() {} }));
  pyodide.registerJsModule("scnc_page", { tell() {} });
  const packages = new Uint8Array(readFileSync(`${folder}/packages.zip`));
  pyodide.unpackArchive(packages, "zip", { extractDir: pyodide._api.sitePackages });
  pyodide.globals.set("given", readFileSync(`${folder}/given.json`, "utf8"));
  pyodide.runPython(readFileSync(script, "utf8"), { filename: script });
  const result = await pyodide.runPythonAsync("import json; json.dumps(await main(json.loads(given)))");
  writeFileSync(`${folder}/result.json`, result);
  process.exit(0);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

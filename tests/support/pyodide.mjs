// The Node end of pyodide.py.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, script] = process.argv.slice(2);
const imported = (name) => import(pathToFileURL(`${folder}/${name}`));

try {
  const { boot, addGeos, install } = await imported("boot.mjs");
  const sitecustomize = readFileSync(`${folder}/sitecustomize.py`, "utf8");
  const pyodide = await boot(await imported("pyodide.mjs"), { sitecustomize, indexURL: folder });
  await addGeos(pyodide, await imported("geos.mjs"));
  pyodide.registerJsModule("scnc_page", { tell() {} });
  install(pyodide, new Uint8Array(readFileSync(`${folder}/packages.zip`)));
  pyodide.globals.set("given", readFileSync(`${folder}/given.json`, "utf8"));
  pyodide.runPython(readFileSync(script, "utf8"), { filename: script });
  const result = await pyodide.runPythonAsync("import json; json.dumps(await main(json.loads(given)))");
  writeFileSync(`${folder}/result.json`, result);
  process.exit(0);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

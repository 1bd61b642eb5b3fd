// The steps of starting Pyodide that are the same in a packed page and in the JavaScript package.

// `sitecustomize` is the first Python to run. The other options are those of loadPyodide.
export async function boot({ loadPyodide }, { sitecustomize, onFatal, ...options }) {
  const fsInit = (disk, { sitePackages }) => disk.writeFile(`${sitePackages}/sitecustomize.py`, sitecustomize);
  const pyodide = await loadPyodide({ ...options, fsInit });
  // After an overflow of its stack, Pyodide can do nothing more.
  pyodide._api.on_fatal = onFatal;
  return pyodide;
}

// The stand-in for shapely imports this.
export async function addGeos(pyodide, { default: loadGeos }) {
  pyodide.registerJsModule("geos_wasm", await loadGeos({ errorHandler() {} }));
}

export function install(pyodide, zip) {
  pyodide.unpackArchive(zip, "zip", { extractDir: pyodide._api.sitePackages });
}

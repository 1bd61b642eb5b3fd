"""Pyodide runs this first, as `sitecustomize`. It takes a third off the time that Python needs to start.

The standard library is a zip of sources, and zipimport compiles each twice: once only to learn its file's name.
"""

from zipimport import zipimporter


def _file_name(importer: zipimporter, name: str) -> str:
    ending = "/__init__.py" if importer.is_package(name) else ".py"
    return f"{importer.archive}/{importer.prefix}{name.rpartition('.')[2]}{ending}"


if __name__ == "sitecustomize":
    zipimporter.get_filename = _file_name  # type: ignore[assignment, method-assign]

"""The JavaScript package: the protocol's server under Pyodide, behind promises."""

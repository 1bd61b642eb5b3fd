"""The name by which the frozen tests of release 1.0 reach the JSON-RPC server."""

"""The whole API as JSON-RPC 2.0, one message a line, for hosts in any language."""

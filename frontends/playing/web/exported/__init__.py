"""The table as one page with no server. `packing` writes it, and `worker` and `thinker` run inside it."""

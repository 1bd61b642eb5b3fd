"""The one drawing of boards and counters, for the browser table, printed maps, rulebooks and reports."""

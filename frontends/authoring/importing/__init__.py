"""Turns other programs' files into `.scn` text: Tiled and Text Mapper maps, and a spreadsheet's table of pieces."""

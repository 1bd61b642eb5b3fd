"""Turns other programs' files into `.scn` text: Tiled and Text Mapper maps, and a spreadsheet's table of pieces."""

from scnc.frontends.importing.convert import Imported, import_file
from scnc.frontends.importing.job import Unreadable

__all__ = ["Imported", "Unreadable", "import_file"]

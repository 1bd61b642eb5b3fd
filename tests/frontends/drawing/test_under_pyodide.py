"""A page has a stand-in for shapely, which must give the same maps."""

import re

import pytest

from scnc.frontends.browser.python import archive
from support import area_maps
from support.pyodide import needs_node, under_pyodide

NUMBER = re.compile(r"-?\d+\.?\d*")
OURS = ("compiler", "dsl", "frontends.drawing", "grammar", "runtime", "scenarios")
LIBRARIES = ("attrs", "filetype", "imagesize", "lark", "networkx", "platformdirs", "svgelements", "wcwidth")


@pytest.mark.slow
@needs_node
def test_each_kind_of_area_map_is_drawn_alike(tmp_path):
    """Releases of GEOS differ a little in where they find the middle of an area."""
    found = under_pyodide(archive([f"scnc.{name}" for name in OURS], LIBRARIES), area_maps.__file__, None, tmp_path)
    for name, markup in area_maps.drawn().items():
        assert NUMBER.sub("", found[name]) == NUMBER.sub("", markup), name
        theirs, ours = ([float(number) for number in NUMBER.findall(text)] for text in (found[name], markup))
        assert theirs == pytest.approx(ours, abs=4), name

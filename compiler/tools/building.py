"""Compiling a file, and which files belong together."""

from scnc.compiler.check.tests import TEST_OPTION
from scnc.compiler.modules import PRELUDE, TEST_SUFFIX, companion_file, is_campaign, tested_file
from scnc.compiler.pipeline import Compilation, CompileError, PathLike, build, check_by_file

__all__ = [
    "PRELUDE",
    "TEST_OPTION",
    "TEST_SUFFIX",
    "Compilation",
    "CompileError",
    "PathLike",
    "build",
    "check_by_file",
    "companion_file",
    "is_campaign",
    "tested_file",
]

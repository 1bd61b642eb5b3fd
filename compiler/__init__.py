"""Compiles `.scn` text to a Program."""

from scnc.compiler.pipeline import CompileError, compile_file, compile_text
from scnc.dsl.diagnostics import Diagnostic

__all__ = ["CompileError", "Diagnostic", "compile_file", "compile_text"]

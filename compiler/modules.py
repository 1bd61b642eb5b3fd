"""Finds and parses a scenario's files. This is the compiler's only contact with the disk."""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from scnc.compiler.model import Module
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Mend, Mistake, nearest, warning
from scnc.dsl.parse_cache import parse_or_recall
from scnc.dsl.parser import LANGUAGE_VERSION, Parsed, parse
from scnc.dsl.source import Source, Span, decode, unfit
from scnc.runtime.limits import DEFAULT_LIMITS, Limits
from scnc.scenarios import RULE_SETS

PRELUDE = Path(__file__).with_name("prelude.scn")
_KEPT_SIZES = range(2_000, 200_000)
TEST_SUFFIX = ".test.scn"


def companion_file(path: Path) -> Path:
    return path.with_name(path.stem + TEST_SUFFIX)


def tested_file(path: Path) -> Path:
    """The scenario that a companion file of tests belongs to. Any other file stands for itself."""
    scenario = path.with_name(path.name.removesuffix(TEST_SUFFIX) + ".scn")
    return scenario if path.name.endswith(TEST_SUFFIX) and os.path.isfile(scenario) else path


# More than the files of any one scenario, or an editor's every check would parse them all again.
@functools.lru_cache(maxsize=40)
def _parse(name: str, text: str, nesting: int, keep: bool = False) -> Parsed:
    """With `keep`, a file of some size is parsed again only when it has changed since the last run."""
    if keep and len(text) in _KEPT_SIZES:
        return parse_or_recall(Source(name, text), nesting)
    return parse(Source(name, text), nesting)


def is_campaign(path: Path, limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether a file is headed `campaign`. One that cannot be read is not."""
    try:
        text = Loader(None, (), limits, {}).read(path, Span(Source("", ""), 0, 0))
    except Mistake:
        return False
    return Module(_parse(str(path), text, limits.nesting), path.name).is_headed("campaign")


class Loader:
    """`unsaved` gives the text of files, by resolved path, that an editor holds in place of the disk's."""

    def __init__(self, folder: Path | None, paths: Sequence[Path], limits: Limits, unsaved: Mapping[Path, str]) -> None:
        self.folder = folder
        self.paths = paths
        self.limits = limits
        self.unsaved = unsaved
        self.diagnostics: list[Diagnostic] = []
        self.shadowings: list[Diagnostic] = []  # Warnings, for each `use` that finds a file named like a shipped one.
        self.modules: list[Module] = []
        self.incomplete = False
        self.picture_files: set[Path] = set()
        self._pictures: dict[Path, bytes] = {}
        self._folders: dict[Source, Path] = {}
        self._loaded: dict[Path, Module] = {}
        self._loading: list[Path] = []
        self._bytes_left = limits.source_bytes
        self.modules.append(Module(_parse("prelude.scn", PRELUDE.read_text("utf-8"), 100), "prelude.scn"))

    def read(self, path: Path, blame: Span) -> str:
        try:
            if path.resolve() in self.unsaved:
                return self.unsaved[path.resolve()]
            if path.exists() and not path.is_file():
                raise Mistake("missing-file", f"{path} is not an ordinary file", blame, "Name a .scn file.")
            with path.open("rb") as stream:
                data = stream.read(self._bytes_left + 1)
        except FileNotFoundError:
            near = nearest(path.name, [other.name for other in path.parent.glob("*.scn")])
            help = f"Did you mean {near}?" if near else None
            raise Mistake("missing-file", f"There is no file {path}", blame, help) from None
        except OSError as error:
            raise Mistake("missing-file", f"Cannot read {path}: {error.strerror or error}", blame) from None
        except (ValueError, RuntimeError) as error:  # A name with a null in it, or a loop of symbolic links.
            raise Mistake("missing-file", f"Cannot read {path}: {error}", blame) from None
        self.check_size(len(data), blame)
        if cause := unfit(data):
            whole_file = Span(Source(str(path), ""), 0, 0)
            raise Mistake(
                "encoding", cause, whole_file, "Open it in a text editor, and save it as plain text, in UTF-8."
            )
        return decode(data)

    def check_size(self, size: int, blame: Span) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            message = f"The scenario and what it uses are larger than the limit of {self.limits.source_bytes:,} bytes"
            raise Mistake("too-large", message, blame)

    def load(self, name: str, text: str, path: Path | None, amends: Module | None = None) -> Module:
        """Add a file after all that it uses. A companion file of tests `amends` its scenario."""
        # The file that is being checked is the one that is being edited. Its rule sets and tests seldom are.
        is_at_rest = bool(self._loading or amends) and not self.unsaved
        parsed = _parse(name, text, self.limits.nesting, is_at_rest)
        self._check_version(parsed)
        module = Module(parsed, _as_text(self._stored_name(path) if path else Path(name).name))
        prelude = self.modules[0]
        used = [prelude]
        if amends:
            used += [*amends.uses, amends]
        if path:
            self._loading.append(path.resolve())
            self._folders[parsed.source] = path.parent
        for use in module.declarations(syntax.Use):
            try:
                other = module.opened[use] = self._use(use.what, path.parent if path else self.folder)
                used += [*other.uses, other]
            except Mistake as mistake:
                self.diagnostics.append(mistake.diagnostic)
                self.incomplete = True
        faulty_lines = (parsed.source.line(problem.line) for problem in parsed.diagnostics)
        if any(line.lstrip().startswith("use") for line in faulty_lines):
            self.incomplete = True
        module.uses = [other for other in self.modules if other in used]
        self.modules.append(module)
        if path:
            self._loaded[self._loading.pop()] = module
        return module

    def _stored_name(self, path: Path) -> str:
        inside = path.resolve().parent == RULE_SETS.resolve()
        return f"rules/{path.name}" if inside else path.name

    def _check_version(self, parsed: Parsed) -> None:
        first = parsed.declarations[0] if parsed.declarations else None
        # In these two cases the other errors would be noise, so nothing more is read.
        if first is None and parsed.diagnostics and parsed.diagnostics[0].code == "encoding":
            problem = parsed.diagnostics[0]
            raise Mistake(problem.code, problem.message, problem.span, problem.help)
        if isinstance(first, syntax.Version):
            if first.number.text != str(LANGUAGE_VERSION):
                message = (
                    f"This file is written in scn {first.number.text[:20]}, and this scnc reads scn {LANGUAGE_VERSION}"
                )
                raise Mistake("version", message, first.number.span, "Upgrade scnc, if the number is right.")
        elif not parsed.diagnostics:
            start = first.span.start if first else 0
            span = Span(parsed.source, start, start)
            help = f"Make its first line: scn {LANGUAGE_VERSION}"
            message = "This file does not say which version of the language it uses"
            self.diagnostics.append(
                Mistake("version", message, span, help, replacement=f"scn {LANGUAGE_VERSION}\n").diagnostic
            )
        self.diagnostics += parsed.diagnostics

    def _use(self, what: syntax.Name | syntax.Text, here: Path | None) -> Module:
        path = self.find(what, here)
        resolved = path.resolve()
        if resolved in self._loading:
            ring = [other.name for other in self._loading[self._loading.index(resolved) :]]
            raise Mistake(
                "use-cycle",
                f"These files use each other: {' -> '.join([*ring, path.name])}",
                what.span,
                "Move what they share to a file of its own.",
            )
        if len(self._loading) >= self.limits.nesting:
            raise Mistake("too-deep", f"Files use one another more than {self.limits.nesting} deep", what.span)
        module = self._loaded.get(resolved) or self.load(str(path), self.read(path, what.span), path)
        if isinstance(what, syntax.Name) and _shadows(path, module):
            self.shadowings.append(_shadowing(what))
        return module

    def find(self, what: syntax.Name | syntax.Text, here: Path | None) -> Path:
        folders = [*self.paths, RULE_SETS]
        if here:
            folders = [here, here / "rules", *folders]
        name = f"{what.text}.scn" if isinstance(what, syntax.Name) else what.text.replace("\\", "/")
        if not name.endswith(".scn") or "\0" in name or len(name) > 200:
            raise Mistake("use-outside", "Only a .scn file can be used", what.span)
        # A scenario named after the rule set that it uses does not mean itself.
        candidates = [folder / name for folder in folders if not self._is_being_loaded(folder / name)]
        allowed = [path for path in candidates if self._may_use(path)]
        for path in allowed:
            if os.path.exists(path) or _real(path) in self.unsaved:
                return path
        if candidates and candidates[0] not in allowed:
            help = "Copy it into the scenario's folder, or name its folder with --path."
            raise Mistake("use-outside", f"{name} lies outside the scenario's folder", what.span, help)
        if len(candidates) < len(folders):
            raise Mistake("use-cycle", "This file uses itself", what.span)
        raise _no_rule_set(what, folders)

    def read_picture(self, what: syntax.Text) -> bytes:
        """From beside the file that names it, or from one of `paths`."""
        name = what.text.replace("\\", "/")
        if not name.strip() or "\0" in name or len(name) > 200:
            raise Mistake("picture", "This is not the name of a file", what.span)
        own = [self._folders[what.span.source]] if what.span.source in self._folders else []
        allowed = [folder / name for folder in (*own, *self.paths) if self._may_use(folder / name)]
        if not allowed or "://" in name:
            help = "Copy it into the scenario's folder."
            raise Mistake("picture", f"{name} lies outside the scenario's folder", what.span, help)
        self.picture_files.update(allowed)
        path = next(filter(os.path.isfile, allowed), None)
        if path is None:
            near = nearest(allowed[0].name, [other.name for other in allowed[0].parent.glob("*")])
            help = f"Did you mean {near}?" if near else "Put it in the scenario's folder."
            raise Mistake("picture", f"There is no picture {name}", what.span, help)
        if path not in self._pictures:
            self._pictures[path] = self._picture_bytes(path, what)
        return self._pictures[path]

    def _picture_bytes(self, path: Path, what: syntax.Text) -> bytes:
        room = self.limits.picture_bytes - sum(map(len, self._pictures.values()))
        try:
            if path.stat().st_size <= room:
                return path.read_bytes()
        except OSError as error:
            raise Mistake("picture", f"Cannot read {what.text}: {error.strerror or error}", what.span) from None
        message = f"With {what.text}, the pictures are larger than the limit of {self.limits.picture_bytes:,} bytes"
        raise Mistake("picture", message, what.span, "Save a smaller copy. A JPEG is often the smallest.")

    def _is_being_loaded(self, path: Path) -> bool:
        return bool(self._loading) and _real(path) == self._loading[-1]

    def _may_use(self, path: Path) -> bool:
        roots = [*self.paths, RULE_SETS]
        if self.folder:
            roots.insert(0, self.folder)
        return any(_real(path).is_relative_to(root.resolve()) for root in roots)


def _real(path: Path) -> Path:
    """Unlike `Path.resolve`, this does not raise at a loop of symbolic links."""
    return Path(os.path.realpath(path))


def _shadows(path: Path, module: Module) -> bool:
    """An exact copy of a shipped rule set hides nothing."""
    shipped = RULE_SETS / path.name
    if not shipped.is_file() or _real(shipped) == _real(path):
        return False
    return module.parsed.source.text != Source("", shipped.read_text("utf-8")).text


def _shadowing(what: syntax.Name) -> Diagnostic:
    name = f"{what.text}.scn"
    message = f"This reads your own file {name}, and not the rule set {what.text} that comes with scnc"
    help = f'To use the rule set, give your file another name. If you mean your file, write `use "{name}"`.'
    mend = Mend(f"I mean my own {name}", (Edit(what.span, f'"{name}"'),))
    return warning("use-shadow", message, what.span, help, mend=mend)


def _no_rule_set(what: syntax.Name | syntax.Text, folders: Sequence[Path]) -> Mistake:
    files = (path for folder in folders for path in folder.glob("*.scn"))
    known = sorted({path.stem for path in files if not path.name.endswith(TEST_SUFFIX)})
    near = nearest(what.text, known)
    help = f"Did you mean {near}?" if near else f"These are at hand: {', '.join(known[:20])}."
    return Mistake("missing-file", f"There is no rule set called {what.text}", what.span, help, replacement=near)


def _as_text(file_name: str) -> str:
    """A Program holds only text, and a file's name may not be UTF-8."""
    return os.fsencode(file_name).decode(errors="replace")

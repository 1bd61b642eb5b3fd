"""The project's folder. All that the studio reads and writes of the designer's goes through here."""

import hashlib
import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Literal

from scnc.frontends.authoring.writing import create_file
from scnc.frontends.playing.sitting.names import Refusal
from scnc.runtime.limits import DEFAULT_LIMITS
from scnc.runtime.stored.files import write_atomically

PRIVATE = ".scnc-studio"
ASIDE = f"{PRIVATE}/put-aside/"
SUFFIXES = (".scn", ".png", ".jpg", ".jpeg", ".svg")
LARGEST_FILE = DEFAULT_LIMITS.stored_bytes
# The folder is listed again and again, and it may be a home folder.
_MOST_FOLDERS, _MOST_FILES = 200, 2000
# Python 3.15 drops pathlib's test for these, and 3.11 lacks the one in ntpath.
_WINDOWS_DEVICE = re.compile(r"CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]", re.IGNORECASE)


class Folder:
    """A file's name is its path from `root`, with / between the parts. Every failure is a Refusal."""

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.written: set[str] = set()  # For a host that keeps the files somewhere else.

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def path(self, name: str) -> Path:
        """With its symbolic links followed."""
        return Path(os.path.realpath(self._entry(name)))

    def _entry(self, name: str) -> Path:
        parts = name.removeprefix(f"{PRIVATE}/").split("/")
        if "\0" in name or "\\" in name or any(not part or part.startswith(".") for part in parts):
            raise Refusal(f"'{name}' cannot be the name of a file in this project")
        entry = self.root / name
        with _explained("find", name):
            if not all(self.holds(self.root / step) for step in (PurePosixPath(name), *PurePosixPath(name).parents)):
                raise Refusal(f"{name} leads outside the project's folder")
        return entry

    def private(self, name: str) -> str:
        """The name for something that the studio keeps for itself."""
        return f"{PRIVATE}/{name}"

    def note(self, kind: Literal["games", "last-good"], scenario: str) -> str:
        """The name for something that the studio keeps about one scenario."""
        return self.private(f"{kind}/{hashlib.sha256(os.fsencode(scenario)).hexdigest()[:16]}.json")

    def stamps(self, with_aside: bool = False) -> dict[str, str]:
        """The designer's files, the nearest first, each with something that changes when it does."""
        found = {}
        for entry in (one for top in self._tops(with_aside) for one in self._entries(top)[0]):
            with suppress(OSError):
                status = entry.stat()
                name = Path(entry.path).relative_to(self.root).as_posix()
                found[name] = f"{status.st_mtime_ns} {status.st_size} {status.st_ino}"
        return found

    def is_listed_whole(self) -> bool:
        return all(self._entries(top)[1] for top in self._tops(with_aside=True))

    def _tops(self, with_aside: bool) -> list[Path]:
        aside = self.root / ASIDE
        return [self.root, aside] if with_aside and self.holds(aside) else [self.root]

    def _entries(self, top: Path) -> tuple[list[os.DirEntry[str]], bool]:
        """The files, and whether they are all that there are."""
        folders = [str(top)]
        files: list[os.DirEntry[str]] = []
        for folder in itertools.islice(folders, _MOST_FOLDERS):  # Breadth first: the list grows as it is read.
            with suppress(OSError), os.scandir(folder) as listing:
                for entry in sorted(listing, key=lambda entry: entry.name):
                    if entry.name.startswith(".") or entry.name == "node_modules":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    elif is_for_a_project(entry.name) and self._is_a_file_here(entry):
                        if len(files) == _MOST_FILES:
                            return files, False
                        files.append(entry)
        return files, len(folders) <= _MOST_FOLDERS

    def _is_a_file_here(self, entry: os.DirEntry[str]) -> bool:
        return os.path.isfile(entry) and (not entry.is_symlink() or self.holds(Path(entry.path)))

    def read(self, name: str) -> bytes | None:
        """None if there is no such file."""
        path = self.path(name)
        with _explained("read", name):
            if not _is_there(path, name):
                return None
            if path.stat().st_size > LARGEST_FILE:
                raise Refusal(f"{name} is larger than the limit of {LARGEST_FILE:,} bytes")
            return path.read_bytes()

    def write(self, name: str, content: bytes) -> None:
        path = self.path(name)
        with _explained("save", name):
            if _is_there(path, name) and not os.access(path, os.W_OK):
                raise Refusal(f"Cannot save {name}: it is read-only")
            self._make_room_for(name)
            write_atomically(path, content)
        self.written.add(name)

    def create(self, name: str, content: bytes) -> str:
        """Write a new file, numbered if the name is taken. Returns the name that it got."""
        with _explained("save", name):
            self._make_room_for(name)
            for candidate in numbered(name):
                if not os.path.lexists(self.root / candidate):
                    with suppress(FileExistsError):
                        create_file(self.path(candidate), content)
                        break
        self.written.add(candidate)
        return candidate

    def rename(self, name: str, new_name: str) -> None:
        old, new = self._entry(name), self._entry(new_name)
        with _explained("rename", name):
            # Where capitals make no difference, a file may take another spelling of its own name.
            if os.path.lexists(new) and not (name.casefold() == new_name.casefold() and new.samefile(old)):
                raise Refusal(f"There is already a file called {new_name}")
            self._make_room_for(new_name)
            old.rename(new)
        self.written |= {name, new_name}

    def move_note(self, name: str, new_name: str, content: bytes) -> None:
        """Unlike a file of the designer's, it takes the place of any that has the new name."""
        self.write(new_name, content)
        with _explained("move", name):
            self.path(name).unlink()
        self.written.add(name)

    def _make_room_for(self, name: str) -> None:
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        if name.startswith(f"{PRIVATE}/"):
            with suppress(OSError):  # Some disks keep no modes.
                (self.root / PRIVATE).chmod(0o700)  # It holds the key of the link.
            with suppress(FileExistsError), (self.root / PRIVATE / ".gitignore").open("x") as ignored:
                ignored.write("*\n")


def is_for_a_project(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def flaw_in(name: str) -> str | None:
    """Why some system could not hold a file of this name. A project must be able to move between them."""
    for part in name.split("/"):
        if not part or part.startswith(".") or re.search(r'[\\:*?"<>|\x00-\x1f\x7f]', part):
            return 'A name cannot be empty, begin with a dot, or hold any of \\ : * ? " < > |'
        if _WINDOWS_DEVICE.fullmatch(part.partition(".")[0].rstrip(" ")):
            return f"Windows keeps the name {part.partition('.')[0]} for itself"
    return None


def numbered(name: str) -> Iterator[str]:
    """`a.test.scn`, then `a_2.test.scn`, and so on."""
    path = PurePosixPath(name)
    stem, dot, endings = path.name.partition(".")
    yield name
    yield from (str(path.with_name(f"{stem}_{number}{dot}{endings}")) for number in itertools.count(2))


def _is_there(path: Path, name: str) -> bool:
    if path.exists() and not path.is_file():
        raise Refusal(f"{name} is not an ordinary file")
    return path.exists()


@contextmanager
def _explained(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot {verb} {name}: {error.strerror or error}") from None
    except UnicodeError:
        raise Refusal(f"Cannot {verb} {name}: this system cannot spell that name") from None

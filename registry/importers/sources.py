"""Which files a path holds, through folders and archives."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from collectors.errors import Failure
from registry.importers.reading import Reading

MOST_EXPANDED_BYTES = 32 * 2**30
MOST_EXPANSION, ALWAYS_ALLOWED_BYTES = 500, 64 * 2**20
DEEPEST_ARCHIVE, MOST_MEMBERS = 3, 200_000

KINDS = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".md", ".markdown", ".txt", ".text"), "note"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
    ".zip": "zip",
}
# In a folder of notes, a table or a YAML file is seldom meant as facts.
FOUND_IN_FOLDERS = ("json", "note", "zip")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError)

_CHATS = re.compile(r"(?i)conversations(?:[-_ ]?\(?\d+\)?)?\.json")
_BESIDE_CHATS = {"chat.html", "user.json", "users.json", "export_manifest.json"}
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Source:
    name: str
    kind: str
    size: int
    open: Callable[[], IO[bytes]]
    identity: str  # the same the next time
    is_named: bool = False  # by the user, or by being an export's own file of chats


def _kind(name: str) -> str | None:
    return KINDS.get(PurePosixPath(name).suffix.lower())


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "node_modules")


def _holds_chats(name: str) -> bool:
    return bool(_CHATS.fullmatch(PurePosixPath(name).name))


def sources_in(path: Path, archives: ExitStack, reading: Reading) -> list[Source]:
    if path.is_dir():
        return [
            source for file in _files(path, reading) for source in _of_file(file, archives, reading, is_named=False)
        ]
    if not path.is_file():
        raise Failure(f"{path} is neither a file nor a folder.")
    return _of_file(path, archives, reading, is_named=True)


def _files(folder: Path, reading: Reading) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        reading.failures.append(f"{error.filename}: {str(error.strerror).lower()}.")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        # All else in an unpacked export is attachments, and none of them is the owner's note.
        if is_export := any(map(_holds_chats, names)) and not _BESIDE_CHATS.isdisjoint(names):
            folders.clear()
        for file in (Path(parent, name) for name in sorted(names) if not _is_hidden(name)):
            if file.is_file() and (_holds_chats(file.name) if is_export else _kind(file.name) in FOUND_IN_FOLDERS):
                yield file
            else:
                reading.passed_over += 1


def _of_file(file: Path, archives: ExitStack, reading: Reading, *, is_named: bool) -> list[Source]:
    kind = _kind(file.name) or ("zip" if zipfile.is_zipfile(file) else "json")
    is_named = is_named or _holds_chats(file.name)
    source = Source(str(file), kind, file.stat().st_size, lambda: file.open("rb"), str(file.resolve()), is_named)
    if kind != "zip":
        return [source]
    try:
        members = list(_Archive(source, archives, reading).members(source, 1))
    except Failure as error:
        if is_named:
            raise
        reading.failures.append(str(error))
        return []
    chats = [member for member in members if member.is_named]
    reading.passed_over += len(members) - len(chats or members)
    return chats or members


class _Archive:
    """Sizes are those that the archive declares. Python's zipfile reads no more than that of a member."""

    def __init__(self, outermost: Source, archives: ExitStack, reading: Reading) -> None:
        self._name = outermost.name
        self._limit = min(MOST_EXPANDED_BYTES, max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * outermost.size))
        self._archives = archives
        self._reading = reading
        self._bytes = self._members = 0

    def members(self, source: Source, depth: int) -> Iterator[Source]:
        if depth > DEEPEST_ARCHIVE:
            raise Failure(f"{self._name} holds archives more than {DEEPEST_ARCHIVE} deep.")
        try:
            archive = self._archives.enter_context(zipfile.ZipFile(self._archives.enter_context(source.open())))
        except PermissionError:
            raise
        except (*DAMAGE, OSError):  # which a seek to a wrong offset gives
            advice = "If it was downloaded, download it again."
            raise Failure(f"{source.name} is damaged, or is not a zip file. {advice}") from None
        if "registry.db" in archive.namelist():
            raise Failure(f'{source.name} is a backup. "lkr restore" reads those.')
        wanted = self._wanted(archive)
        self._check(archive, wanted)
        for member, name in wanted:
            place = (f"{source.name}/{name}", _kind(name) or "", member.file_size)
            found = Source(*place, partial(archive.open, member), f"{source.identity}/{name}", _holds_chats(name))
            yield from self.members(found, depth + 1) if found.kind == "zip" else [found]

    def _wanted(self, archive: zipfile.ZipFile) -> list[tuple[zipfile.ZipInfo, str]]:
        """In the order that they lie in, because going back in a nested archive unpacks it again."""
        files = sorted(
            (member for member in archive.infolist() if member.filename.rpartition("/")[2]),
            key=lambda it: it.header_offset,
        )
        named = [(member, self._name_of(member)) for member in files]
        shown = [(member, name) for member, name in named if not any(map(_is_hidden, PurePosixPath(name).parts))]
        wanted = [pair for pair in shown if _holds_chats(pair[1])]
        wanted = wanted or [pair for pair in shown if _kind(pair[1]) in FOUND_IN_FOLDERS]
        self._reading.passed_over += len(shown) - len(wanted)
        return wanted

    def _name_of(self, member: zipfile.ZipInfo) -> str:
        """A name that is not marked as UTF-8 is in the encoding of the machine that packed it."""
        if member.flag_bits & _UTF8_NAME or member.filename.isascii():
            return member.filename
        return member.filename.encode("cp437", "replace").decode(self._reading.encoding, "replace")

    def _check(self, archive: zipfile.ZipFile, wanted: list[tuple[zipfile.ZipInfo, str]]) -> None:
        self._bytes += sum(member.file_size for member, _ in wanted)
        self._members += len(archive.infolist())
        if self._bytes > self._limit:
            limit = f"{MOST_EXPANSION} times its own size, and {MOST_EXPANDED_BYTES // 2**30} GiB"
            raise Failure(f"{self._name} expands to {self._bytes:,} bytes or more. The limit is {limit}.")
        if self._members > MOST_MEMBERS:
            raise Failure(f"{self._name} holds more than {MOST_MEMBERS:,} files.")
        # Other methods are unpacked with no bound on memory.
        if any(
            it.flag_bits & 1 or it.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for it, _ in wanted
        ):
            raise Failure(f"{self._name} has a password, or an unusual compression. Unpack it, and import the folder.")

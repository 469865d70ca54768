"""The paths that a tool call names, and where it leaves the shell."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cortexd.context.project import Project

MAX_PATHS = 100
_MAX_PATH_CHARS = 4_096
_MAX_COMMAND_CHARS = 20_000
# Commands are only searched for paths, so a rough split is enough, and unbalanced quotes are not an error.
_WORD = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|((?:\\.|[^\s"';&|<>()=\\])+)|[;&|()\n]""")
_HOME_VARIABLE = re.compile(r'"\$\{?HOME}?"(?=/)|\$\{HOME}|\$HOME\b')
_HERE_DOCUMENT = re.compile(r"""<<-?[ \t]*["']?(\w+)["']?([^\n]*)\n.*?(?:^[ \t]*\1$|\Z)""", re.DOTALL | re.MULTILINE)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
# A bare word names a folder only after one of these: in `npm test` and `git commit -m docs` it does not.
_TAKE_FOLDERS = frozenset({"ls", "tree", "find", "fd", "rg", "grep", "du", "cp", "mv", "rm", "pytest", "ruff", "mypy"})
_FOLDER_OPTIONS = frozenset({"-C", "--cwd", "--dir", "--directory", "--prefix"})
_KEYWORDS = frozenset({"{", "then", "do", "else", "if", "builtin"})


@dataclass(frozen=True, slots=True)
class Touches:
    paths: list[Path]
    """Resolved, in the order of use. They need not exist: a tool may be about to write one."""
    shell: Path
    previous_shell: Path | None
    """Where `cd -` goes."""


def touches(
    project: Project, args: Mapping[str, object], shell: Path, previous: Path | None, observed: Path | None
) -> Touches:
    """`shell` is where the last call left the shell. `observed` is where it is now, if the caller can see that."""
    text = {key: value for key, value in args.items() if isinstance(value, str) and "\0" not in value}
    if len(text.get("workdir", "")) > _MAX_PATH_CHARS:
        return Touches([], observed or shell, previous)
    command = _HERE_DOCUMENT.sub(r"\2", _HOME_VARIABLE.sub("~", text.get("command", "")[:_MAX_COMMAND_CHARS]))
    may_move = re.search(r"\b(?:cd|pushd|popd)\b", command)
    before = observed if observed and not may_move else shell
    base = project.expand(text.get("workdir", ""), before)
    written = [text[key] for key in ("path", "file_path") if text.get(key)]
    written += _PATCHED_FILE.findall(text.get("patch", ""))
    named = [_file(project, path.strip(), base) for path in written[:MAX_PATHS] if len(path) <= _MAX_PATH_CHARS]
    after = observed or shell
    if "workdir" in text or "command" in text:
        reader = _Shell(project, base, previous)
        named += [base, *reader.run(command)][:MAX_PATHS]
        if not observed and not text.get("workdir") and not args.get("background"):
            after, previous = reader.directory, reader.previous
        if after != shell:
            named.append(after)
    latest_first = dict.fromkeys(map(project.files.resolve, reversed(named)))
    return Touches(list(reversed(latest_first)), after, previous)


def _file(project: Project, written: str, base: Path) -> Path:
    """Some of Hermes's file tools stay in the working directory when the shell leaves it."""
    paths = [project.expand(written, folder) for folder in (base, project.cwd)]
    return next(filter(project.files.exists, paths), paths[0])


@dataclass(slots=True)
class _Shell:
    project: Project
    directory: Path
    previous: Path | None = None
    pushed: list[Path] = field(default_factory=list)

    def run(self, command: str) -> Iterator[Path]:
        words: list[str] = []
        outer: list[Path] = []
        for match in _WORD.finditer(f"{command}\n"):
            if match.lastindex:
                word = match[match.lastindex].replace("\\ ", " ")
                if len(word) <= _MAX_PATH_CHARS and (words or word not in _KEYWORDS):
                    words.append(word)
                continue
            if words:
                yield from self._simple_command(*words)
            words = []
            if match[0] == "(":
                outer.append(self.directory)
            elif match[0] == ")" and outer:
                self.directory = outer.pop()

    def _simple_command(self, program: str, *arguments: str) -> Iterator[Path]:
        if program in ("cd", "pushd", "popd"):
            self._move(program, [word for word in arguments if word == "-" or not word.startswith("-")])
            yield self.directory
            return
        if "/" in program:  # `test` and `make` run programs, even beside folders of those names.
            yield self._path(program)
        for before, word in zip((program, *arguments), arguments, strict=False):
            is_path = "/" in word or "." in word or program in _TAKE_FOLDERS or before in _FOLDER_OPTIONS
            if word and is_path and not word.startswith("-") and "://" not in word:
                yield self._path(word)

    def _move(self, program: str, operands: list[str]) -> None:
        if program == "popd":
            target = self.pushed.pop() if self.pushed else None
        elif operands[:1] == ["-"]:
            target = self.previous
        else:
            target = self._path(operands[0] if operands else "~")
        if target and self.project.files.is_directory(target):
            self.pushed += [self.directory] if program == "pushd" else []
            self.previous, self.directory = self.directory, target

    def _path(self, word: str) -> Path:
        return Path(os.path.normpath(self.project.expand(word, self.directory)))

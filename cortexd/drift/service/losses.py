"""What a repository has lately deleted or moved."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path

from cortexd.core.git import git
from cortexd.drift.tree import Loss, Tree
from cortexd.errors import UnavailableError

MAX_COMMITS = 2_000
MAX_QUESTIONS = 300
"""About single commits. Past this, a loss is still known, but not its details."""

_MAX_MOVES_FOLLOWED = 5
_EMPTY_TREES = {
    40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


class Losses:
    """One look. `missing` holds the files that the index has and the disk has not."""

    def __init__(self, root: Path, tree: Tree, missing: list[str]) -> None:
        self._root, self._tree, self._missing = root, tree, missing
        self._questions, self.is_unreadable = 0, False
        self._moves, self._text = cache(self._ask_moves), cache(self._ask_text)
        self._files_of = cache(self._find_files)

    @cached_property
    def lost(self) -> Tree:
        return Tree(self._deletions)

    @property
    def is_past_limit(self) -> bool:
        return self._questions > MAX_QUESTIONS

    def loss(self, path: str) -> Loss:
        files = self._files_of(path)
        commit = self._deletions[files[0]]
        if files == [path]:
            return Loss(commit, self._followed(path))
        # A folder went where most of the files that left it last did.
        last = [file for file in files if self._deletions[file] == commit]
        moves = ((self._followed(file) or "", file.removeprefix(path)) for file in last)
        homes = Counter(new.removesuffix(inner) for new, inner in moves if new.endswith(inner))
        return Loss(commit, next((home for home, count in homes.items() if count * 2 > len(last)), None))

    def text_before_loss(self, file: str, path: str) -> str:
        commit = self._deletions[self._files_of(path)[0]]
        return self._text(f"{commit}^" if commit else "HEAD", file)

    @cached_property
    def _head(self) -> str:
        return (git(self._root, "rev-parse", "--verify", "--quiet", "HEAD") or "").strip()

    @cached_property
    def _deletions(self) -> dict[str, str | None]:
        """Each lost file with the commit that lost it, the latest first."""
        if not self._head:
            return {}
        staged = git(self._root, "diff", "--cached", "--no-renames", "--diff-filter=D", "--name-only", "-z") or ""
        deletions: dict[str, str | None] = dict.fromkeys(filter(None, [*self._missing, *staged.split("\0")]))
        commits = git(self._root, "rev-list", "--first-parent", f"--max-count={MAX_COMMITS}", self._head, "--") or ""
        try:
            for path, commit in _deleted_by(self._root, commits).items():
                deletions.setdefault(path, commit)
        except UnavailableError:
            self.is_unreadable = True
        return {path: commit for path, commit in deletions.items() if path not in self._tree}

    def _find_files(self, path: str) -> list[str]:
        return [path] if path in self._deletions else [one for one in self._deletions if one.startswith(f"{path}/")]

    def _followed(self, path: str) -> str | None:
        for _ in range(_MAX_MOVES_FOLLOWED):
            if path not in self._deletions:
                break
            path = self._moves(self._deletions[path]).get(path, "")
        return path if path in self._tree.files else None

    def _ask_moves(self, commit: str | None) -> dict[str, str]:
        sides = (f"{commit}^", commit) if commit else ("--cached",)
        fields = self._diff("-M", "-l1000", "--diff-filter=R", "--name-status", "-z", *sides, "--").split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    def _ask_text(self, revision: str, file: str) -> str:
        """Compared with nothing, a file is one hunk of added lines."""
        patch = self._diff("--text", "--no-color", _EMPTY_TREES[len(self._head)], revision, "--", f":(literal){file}")
        return "\n".join(line[1:] for line in patch.partition("\n@@")[2].split("\n") if line.startswith("+"))

    def _diff(self, *arguments: str) -> str:
        self._questions += 1
        return "" if self.is_past_limit else git(self._root, "diff", *arguments) or ""


@lru_cache(maxsize=4)
def _deleted_by(root: Path, commits: str) -> Mapping[str, str]:
    """Commits never change, so the answer is kept. A failure is raised, so that it is not."""
    options = ("--first-parent", "-m", "--no-renames", "--diff-filter=D", "--name-only", "-z", "--format=/%H")
    log = git(root, "log", "--stdin", "--no-walk=unsorted", *options, stdin=commits, timeout=10)
    if log is None:
        raise UnavailableError("git did not give the history in time")
    deletions: dict[str, str] = {}
    commit = ""
    for field in log.split("\0"):
        if (field := field.lstrip("\n")).startswith("/"):
            commit = field[1:]
        elif field:
            deletions.setdefault(field, commit)
    return deletions

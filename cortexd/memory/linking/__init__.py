"""Looking up what an entry names among the things that exist. It needs no grammar, so it works in any language.

What is seen decides what else is worth a look: a folder that exists may be a project. So the caller observes what
`lookups` asks for, and calls again until nothing is missing.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from cortexd.memory.claims import CatalogKey, CatalogKind, Lookup, Mention, PathClaim, ThingClaim, subject
from cortexd.memory.extraction import distinct, mentions
from cortexd.memory.extraction.doubts import in_a_project, weighed
from cortexd.memory.extraction.note import MAX_CANDIDATES, Note, note_of
from cortexd.memory.extraction.paths import find_relative, is_file_name, is_index_line, is_settings_file
from cortexd.memory.linking.absences import missing_from_file, missing_from_lists
from cortexd.memory.linking.machine import programs_in, repository_parts_in
from cortexd.memory.linking.things import is_called_by_kind, things_in
from cortexd.probes.observations import Catalog, Observation, PathCommands, PathState, Repository, ThingKind

STANDING = tuple(
    CatalogKey(kind)
    for kind in CatalogKind
    if kind not in (CatalogKind.FILE, CatalogKind.PROJECT, CatalogKind.REPOSITORY)
)
"""The catalogs in which every entry is looked up."""
_MAX_PLACES = 4


def named_in(
    text: str, seen: Mapping[Lookup, Observation], home: str, folders: Sequence[str], project: str | None, salt: str
) -> tuple[tuple[Mention, ...], list[Lookup]]:
    """The entry's mentions as far as `seen` shows them, and the other lookups that bear on it.

    `folders` are the agent's own, from which a relative path may start. `salt` is for the hashes of secrets.
    """
    note, stated = note_of(text, home), mentions(text, home)
    stated = tuple(in_a_project(note, mention) for mention in stated) if project else stated
    standing = _matches(note, STANDING, seen, salt)
    bases = [*_folders_named(stated, seen), *_skill_folders(standing, seen), *folders, "~"]
    relative, tops = [], []
    for mention in _relative_paths(note, tuple(dict.fromkeys(bases))):
        tops += [top] if (top := _top_folder(mention, stated, project, seen)) else []
        mention = replace(mention, plain=True) if top and found_path(top, seen.get(top)) else mention
        relative.append(mention if is_index_line(note, mention) else weighed(note, mention))
    # The agent's home may be a repository, to which it backs itself up.
    catalogs = [*_catalogs_named([*stated, *relative], seen), CatalogKey(CatalogKind.REPOSITORY, folders[0])]
    catalogs += [CatalogKey(CatalogKind.PROJECT, project)] if project else []
    found = _without_namesakes(note, [*_matches(note, catalogs, seen, salt), *standing])
    absent = [*missing_from_lists(note, found), *_missing_variables(note, [*stated, *relative], seen)]
    found += [weighed(note, one) for one in absent if not any(one.span == other.span for other in found)]
    places = {(one.span, one.claim.kind) for one in found}
    # A pointer gives way to the thing that it points to, and a bare name to what is stated of it.
    stated = tuple(
        one for one in stated if not (isinstance(one.claim, ThingClaim) and (one.span, one.claim.kind) in places)
    )
    found = [one for one in found if not any(_states(other, one) for other in stated)]
    return distinct(sorted([*stated, *relative, *found], key=lambda one: one.span)), [*STANDING, *catalogs, *tops]


def found_path(claim: PathClaim, seen: Observation | None) -> str | None:
    """The reading that exists."""
    return (claim.path, *claim.other_readings)[seen.reading] if isinstance(seen, PathState) and seen.exists else None


@lru_cache(maxsize=1_024)
def _relative_paths(note: Note, bases: tuple[str, ...]) -> tuple[Mention, ...]:
    return tuple(find_relative(note, bases))


def _matches(note: Note, keys: Sequence[CatalogKey], seen: Mapping[Lookup, Observation], salt: str) -> list[Mention]:
    return list(_matches_in(note, tuple((key, seen.get(key)) for key in keys), salt))


@lru_cache(maxsize=2_048)
def _matches_in(note: Note, sources: tuple[tuple[CatalogKey, Observation | None], ...], salt: str) -> list[Mention]:
    found: list[Mention] = []
    for key, source in sources:
        match source:
            case Catalog():
                found += things_in(note, key, source, salt)
            case PathCommands():
                found += programs_in(note, source)
            case Repository():
                found += repository_parts_in(note, key.path, source)
    return [weighed(note, mention) for mention in found[: 2 * MAX_CANDIDATES]]


def _paths(found: Sequence[Mention], seen: Mapping[Lookup, Observation]) -> Iterator[tuple[str, bool]]:
    """Each with whether it exists."""
    for mention in found:
        if isinstance(claim := mention.claim, PathClaim) and claim.exists and not mention.skip:
            path = found_path(claim, seen.get(claim))
            if path or not mention.incidental:
                yield (path or claim.path).rstrip("/"), bool(path)


def _folders_named(found: Sequence[Mention], seen: Mapping[Lookup, Observation]) -> list[str]:
    folders = (path.rpartition("/")[0] if is_file_name(path) else path for path, _ in _paths(found, seen))
    return list(dict.fromkeys(folders))[:_MAX_PLACES]


def _top_folder(
    mention: Mention, stated: Sequence[Mention], project: str | None, seen: Mapping[Lookup, Observation]
) -> PathClaim | None:
    """`docs/api.md` plainly starts from the one folder that the entry is about, if that has a `docs`."""
    written = getattr(mention.claim, "relative", "").removeprefix("./")
    named = [path for path, _ in _paths(stated, seen)] or ([project] if project else [])
    is_certain = "/" in written and not written.startswith("../") and is_file_name(written) and len(named) == 1
    return PathClaim(f"{named[0]}/{written.partition('/')[0]}") if is_certain else None


def _skill_folders(found: Sequence[Mention], seen: Mapping[Lookup, Observation]) -> list[str]:
    catalog = seen.get(CatalogKey(CatalogKind.SKILLS))
    names = [one.claim.key for one in found if isinstance(one.claim, ThingClaim) and one.claim.kind is ThingKind.SKILL]
    skills = map(catalog.find, names[:_MAX_PLACES]) if isinstance(catalog, Catalog) else ()
    return [f"{skill.path.parent}{below}" for skill in skills if skill and skill.path for below in ("", "/scripts")]


def _catalogs_named(found: Sequence[Mention], seen: Mapping[Lookup, Observation]) -> Iterator[CatalogKey]:
    paths = list(dict.fromkeys(path for path, exists in _paths(found, seen) if exists))
    yield from [CatalogKey(CatalogKind.FILE, path) for path in paths if is_settings_file(path)][:_MAX_PLACES]
    for folder in [path for path in paths if not (is_file_name(path) or is_settings_file(path))][:_MAX_PLACES]:
        yield CatalogKey(CatalogKind.PROJECT, folder)
        yield CatalogKey(CatalogKind.REPOSITORY, folder)


def _missing_variables(note: Note, named: Sequence[Mention], seen: Mapping[Lookup, Observation]) -> Iterator[Mention]:
    """A bare `.env` is the agent's own only if the entry names no folder that it could be in."""
    paths = [(one.span, one.claim) for one in named if isinstance(one.claim, PathClaim) and not one.skip]
    files = [(span, claim) for span, claim in paths if subject(claim).rpartition("/")[2] == ".env"]
    for span, claim in files if len(files) == 1 else ():
        if (path := found_path(claim, seen.get(claim))) and not (claim.relative and len(paths) > 1):
            yield from missing_from_file(note, span, CatalogKey(CatalogKind.FILE, path), seen)


def _without_namesakes(note: Note, found: Sequence[Mention]) -> list[Mention]:
    """Of two catalogs with one kind of thing, the first counts. "The job `digest`" is not the skill of that name."""
    by_span: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mention in found:
        by_span[mention.span].append(mention)
    kept = []
    for rivals in by_span.values():
        if len(rivals) > 1:
            rivals = [one for one in rivals if is_called_by_kind(note, one)] or rivals
        first = {one.claim.kind: _source(one) for one in reversed(rivals)}
        kept += [one for one in rivals if _source(one) == first[one.claim.kind]]
    return kept


def _source(mention: Mention) -> object:
    return mention.claim.catalog if isinstance(mention.claim, ThingClaim) else getattr(mention.claim, "path", None)


def _states(stated: Mention, named: Mention) -> bool:
    match stated.claim.kind, named.claim.kind:
        case (ThingKind.PROGRAM, ThingKind.PROGRAM) | (ThingKind.BRANCH, ThingKind.BRANCH):
            return stated.span == named.span
        case ThingKind.VERSION, ThingKind.PROGRAM:
            return not stated.incidental and 0 <= stated.span[0] - named.span[1] <= 2
        case ThingKind.REMOTE, ThingKind.REMOTE:
            return stated.plain and stated.span[0] <= named.span[0] < stated.span[1]
        case ThingKind.SETTING, ThingKind.SETTING | ThingKind.VARIABLE:
            key, name = (getattr(one.claim, "key", "") for one in (stated, named))
            return bool(key) and name.lower().endswith(key.lower())
    return False

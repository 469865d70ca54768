"""The things of a catalog that an entry names, and the values that it gives them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from weakref import WeakKeyDictionary

from cortexd.memory.claims import CatalogKey, CatalogKind, Mention, Span, ThingClaim, hashed
from cortexd.memory.extraction.note import A_COLON, A_PATH, Note
from cortexd.memory.extraction.paths import is_file_name
from cortexd.memory.extraction.pointers import JOB, SKILL
from cortexd.memory.extraction.programs import version_after
from cortexd.memory.extraction.vetoes import OVER
from cortexd.memory.linking.names import NameIndex, is_distinctive, tokens_between
from cortexd.probes.observations import Catalog, Thing, ThingKind
from cortexd.text import schedules
from cortexd.text.folding import words
from cortexd.text.keywords import keywords
from cortexd.text.word_lists import NEGATIONS, WordList

_KIND_WORDS = {
    ThingKind.SKILL: SKILL,
    ThingKind.JOB: JOB,
    ThingKind.PROFILE: WordList("profile*, perfil*, profil*, профил*, プロファイル"),
    ThingKind.MCP_SERVER: WordList("mcp"),
    ThingKind.UNIT: WordList("systemd, systemctl, launchd, launchctl, launchagent*, unit, units, service, 服务"),
    ThingKind.VARIABLE: WordList(
        "key, keys, token*, env, credential*, clave*, chave*, clé*, ключ*, токен*, 密钥, キー"
    ),
    ThingKind.SETTING: WordList(
        "model*, provider*, backend, voice, tts, stt, llm, plugin*, модел*, 模型, 后端, モデル"
    ),
    ThingKind.GIT_IDENTITY: WordList("git, commit*, коммит*, 提交, コミット"),
}
"""Beside one of these, even a common word is the name of that kind of thing."""
_NOT_A_CHOICE = frozenset({"auto", "local", "default", "custom", "main", "none", "null", "true", "false", "on", "off"})
_ASSIGNED = re.compile(r"""[`"']? ?[=:] ?[`"']?([^\s`"',;()]+)""")
_EVERY = re.compile(r"""[`"']?[ ,(]+(?:runs )?every \d+ ?[a-z]+""")
_MANAGED_BY = WordList(f"{A_PATH} is/uses/usa/nutzt/用, managed with/by, package manager is/{A_COLON}")
_MOST_TOKENS_TO_A_VALUE = 3


class _Role(Enum):
    NAME = auto()
    KEYWORD = auto()
    ALIAS = auto()
    URL = auto()
    """A value that names its setting only in a file that the entry names. A server outlasts a client's choice of it."""


_Meanings = Sequence[tuple[Thing, _Role, str]]
_indexes: WeakKeyDictionary[Catalog, NameIndex[tuple[Thing, _Role, str]]] = WeakKeyDictionary()


def things_in(note: Note, key: CatalogKey, catalog: Catalog, salt: str) -> Iterator[Mention]:
    if catalog not in _indexes:
        _indexes[catalog] = NameIndex((one[2], one) for thing in catalog.things for one in _ways_to_name(thing))
    for span, meanings in _indexes[catalog].find(note):
        for thing, role, spelling in _candidates(note, span, meanings):
            if role is _Role.URL and key.kind is not CatalogKind.FILE:
                continue
            values = [spelling] if role in (_Role.ALIAS, _Role.URL) else _values_given(note, span, thing)
            if _is_meant(note, span, thing, role, any(value in thing.values for value in values)):
                name = spelling if spelling == thing.identity else thing.key
                found = _mentions(ThingClaim(thing.kind, key, name), thing, span, values, salt)
                yield from (replace(one, plain=_is_plain(note, one, thing, values)) for one in found)
                if thing.kind is ThingKind.SETTING:
                    break
    if key.kind is CatalogKind.JOBS:
        yield from _jobs_named_by_time(note, key, catalog)


def is_called_by_kind(note: Note, mention: Mention) -> bool:
    listed = _KIND_WORDS.get(mention.claim.kind)
    return listed is not None and note.around(mention.span).phrase_has(listed)


def is_of_kind(note: Note, span: Span, kind: ThingKind) -> bool:
    return kind in _KIND_WORDS and note.around(span).clause_has(_KIND_WORDS[kind])


def _ways_to_name(thing: Thing) -> Iterator[tuple[Thing, _Role, str]]:
    names = dict.fromkeys((thing.key, *thing.names))
    parts = [word for one in thing.keywords for word in (one, *keywords(one))] if thing.kind is ThingKind.JOB else []
    yield from ((thing, _Role.ALIAS, alias) for alias in thing.aliases if alias.lower() not in _NOT_A_CHOICE)
    yield from ((thing, _Role.URL, value) for value in thing.values if "://" in value and value not in thing.aliases)
    yield from ((thing, _Role.NAME, name) for name in names)
    others = dict.fromkeys((*thing.keywords, *parts))
    yield from ((thing, _Role.KEYWORD, word) for word in others if word not in names and word not in thing.aliases)


def _candidates(note: Note, span: Span, meanings: _Meanings) -> _Meanings:
    """Many settings share a last word or a value. Those whose other words are in the clause come first."""
    if len(meanings) == 1:
        return meanings
    clause = note.around(span).lead + note.around(span).tail
    return sorted(meanings, key=lambda one: -sum(f" {word} " in clause for word in words(one[0].key)))


def _is_meant(note: Note, span: Span, thing: Thing, role: _Role, has_its_value: bool) -> bool:
    written, is_called_so = note.text[slice(*span)], is_of_kind(note, span, thing.kind)
    match thing.kind, role:
        case (ThingKind.TASK | ThingKind.PACKAGE_MANAGER, _) | (_, _Role.URL):
            return True
        case ThingKind.GIT_IDENTITY, _:
            return is_called_so and role is _Role.ALIAS
        case ThingKind.SKILL, _ if written.isalpha():  # Hermes comes with skills named after many products.
            return is_called_so or note.is_quoted(span) or note.text.endswith("/", 0, span[0])
        case ThingKind.VARIABLE, _Role.NAME if written.upper() == thing.key:
            return written == thing.key
        case ThingKind.SETTING, _Role.NAME:
            return has_its_value or (is_distinctive(note, span) and not written.isalpha())
        case ThingKind.DEPENDENCY, _ if version_after(note, span) or (
            written[0].isupper() and note.around(span).lead.strip()
        ):
            return True
        case _, _Role.KEYWORD:
            return has_its_value or (is_called_so and thing.kind is ThingKind.JOB and is_file_name(written))
    return is_called_so or is_distinctive(note, span) or (has_its_value and role is _Role.NAME)


def _is_plain(note: Note, mention: Mention, thing: Thing, values: Sequence[str]) -> bool:
    """The thing is here under its full name, and the entry says outright that it runs, or what its value is."""
    claim, (start, end) = mention.claim, mention.span
    if not isinstance(claim, ThingClaim) or mention.incidental:
        return False
    is_named = note.text[start:end].casefold() in map(str.casefold, (thing.key, *thing.names))
    match thing.kind:
        case ThingKind.JOB if claim.value:  # A clock time may be in any zone.
            return (
                is_named and claim.value in _interval_after(note, end) and any("every" in one for one in thing.values)
            )
        case ThingKind.JOB | ThingKind.MCP_SERVER:
            is_in_use = (
                set(values) & set(thing.values) if thing.kind is ThingKind.JOB else is_called_by_kind(note, mention)
            )
            is_denied = note.around(mention.span).clause_has(NEGATIONS)
            return is_named and bool(is_in_use) and not (is_denied or OVER.occurs_in(note.prose))
        case ThingKind.SETTING:
            is_key = note.text[start:end] == thing.key and "." in thing.key
            return is_key and bool(_ASSIGNED.match(note.text, end))
        case ThingKind.DEPENDENCY:
            return bool(claim.value and thing.shown) and note.text.lower().count(thing.key.lower() + " ") <= 1
        case ThingKind.PACKAGE_MANAGER:
            return note.around(mention.span).near_lead.ends(_MANAGED_BY) and not set(thing.values) & set(
                words(note.text)
            )
    return False


def _interval_after(note: Note, end: int) -> list[str]:
    return list(schedules.periods(found[0])) if (found := _EVERY.match(note.text, end)) else []


def _values_given(note: Note, span: Span, thing: Thing) -> list[str]:
    """Its own values that the clause has. Failing those, the value that the clause gives it instead."""
    clause = note.clause_at(span[0])
    match thing.kind:
        case ThingKind.JOB:
            return _schedule_given(note, span, thing)
        case ThingKind.DEPENDENCY:
            return [version[0].removesuffix(".x")] if (version := version_after(note, span)) else []
        case ThingKind.PACKAGE_MANAGER:
            return [note.text[slice(*span)].lower()]
        case ThingKind.SETTING | ThingKind.VARIABLE:
            reach = len(note.text) if is_distinctive(note, span) else _MOST_TOKENS_TO_A_VALUE
            for (start, _), values in NameIndex((value, value) for value in thing.values).find(note):
                if span[1] <= start < clause.end and tokens_between(note, span[1], start) <= reach:
                    return values[:1]
            return [assigned[1].rstrip(".")] if (assigned := _ASSIGNED.match(note.text, span[1])) else []
    return []


def _schedule_given(note: Note, span: Span, job: Thing) -> list[str]:
    """A job that is named outright may have its time anywhere in the entry."""
    clause = note.clause_at(span[0])
    near = note.prose[clause.start : clause.end]
    is_named = note.text[slice(*span)] in (job.key, *job.names)
    times, periods = (
        [time for time, _ in schedules.clock_times(near)],
        schedules.periods(note.text[clause.start : clause.end]),
    )
    given = [*times, *periods, *([time for time, _ in schedules.clock_times(note.prose)] if is_named else ())]
    own = [value for value in dict.fromkeys(given) if value in job.values]
    rhythms = [value for value in schedules.rhythms(near) if value in job.values] if own or is_named else []
    return [*(own or _interval_after(note, span[1]) or times[-1:]), *rhythms]


def _jobs_named_by_time(note: Note, key: CatalogKey, catalog: Catalog) -> Iterator[Mention]:
    """As in "the cron at 07:15", when only one job runs then."""
    for time, span in schedules.clock_times(note.prose):
        jobs = [job for job in catalog.things if time in job.values]
        if len(jobs) == 1 and note.around(span).clause_has(JOB):
            yield from _mentions(ThingClaim(ThingKind.JOB, key, jobs[0].key), jobs[0], span, [time], "")


def _mentions(claim: ThingClaim, thing: Thing, span: Span, values: Sequence[str], salt: str) -> Iterator[Mention]:
    """That it is there, and that it has each value. A thing that is not in use does not confirm the entry."""
    kind, catalog, name = claim.kind, claim.catalog, claim.key
    is_paused = bool(thing.state) and kind is ThingKind.JOB  # Nothing is lost when such a job goes.
    if thing.state and not is_paused:
        yield Mention(
            ThingClaim(kind, catalog, name, in_use=False), span, incidental=True, transient=thing.is_temporary
        )
    if not values or kind in (ThingKind.JOB, ThingKind.DEPENDENCY):
        yield Mention(claim, span, incidental=kind is ThingKind.SETTING, transient=thing.is_temporary)
    for value in values:
        is_private = kind in (ThingKind.SETTING, ThingKind.VARIABLE) and not thing.shown
        given = (hashed(value, salt), salt) if is_private else (value, "")
        yield Mention(
            ThingClaim(kind, catalog, name, *given, in_use=False), span, transient=thing.is_temporary or is_paused
        )

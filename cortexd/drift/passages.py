"""A document's passages, and the words that show that one does not claim that what it names exists here and now."""

import re
from collections.abc import Iterator
from enum import Flag, auto

from msgspec import Struct

from cortexd.drift.silencing import SILENCING_COMMENT
from cortexd.text.front_matter import split_front_matter
from cortexd.text.markdown import BlockKind, blocks
from cortexd.text.sentences import sentences
from cortexd.text.word_lists import NEGATIONS, WordList, word_line

_COMMENT_MARK = re.compile(r"<!--|-->")
_FENCE = re.compile(r"[\s>*+\d.-]*+(?:`{3,}+|~{3,}+)\s*+([\w+-]*)")
_ITEM = re.compile(r"\s*+(?:[-+*]|\d{1,9}[.)])\s")
_LEAD_CHARS = 300


_CODE_SPAN, _LINK_TARGET, _PATH = r"`[^`\n]*+`", r"\]\([^)\n]*+\)", r"(?<![\w./-])[\w.-]*+/[\w./-]*+"
_NAMES = re.compile(f"{_CODE_SPAN}|{_LINK_TARGET}|{_PATH}")
_JOINER = re.compile(r"(?<=\w)[-_]+|(?<![-_])[-_]++(?=\w)")
_CLAUSE_END = re.compile(r"[;；—|]|: | - ")
_NAME = "x"
_WINDOW_CHARS = 300
_NEAR_WORDS = 6


class DocumentPart(Struct, frozen=True):
    text: str
    line: int
    language: str | None
    """Of a code block, and "" if it names none. None for prose."""
    headings: tuple[str, ...]
    leads: tuple[str, ...]
    """The paragraph that opens its list or code block, the header of its table, and the items that it is nested in."""


def passages(text: str) -> Iterator[DocumentPart]:
    """Front matter is left out. Comments are read as prose, since most agents load them."""
    body = split_front_matter(text)[1]
    text = "\n" * text.count("\n", 0, len(text) - len(body)) + body
    lines = text.split("\n")
    headings: dict[int, str] = {}
    leads: dict[int, str] = {}  # By indent. A paragraph outside any list has -1.
    previous = None
    for block in blocks(text):
        first, written = lines[block.start], "\n".join(lines[block.start : block.end])
        language = None
        if block.kind is BlockKind.CODE:
            language = fence[1].lower() if (fence := _FENCE.match(first)) else ""
        elif "--" in written:
            written = _COMMENT_MARK.sub(blank, SILENCING_COMMENT.sub(blank, written))
        indent = len(first) - len(first.lstrip())
        if block.kind is BlockKind.HEADING:
            level = len(first) - len(first.lstrip("#")) or 2
            headings, leads = {above: title for above, title in headings.items() if above < level}, {}
        elif block.kind is BlockKind.PARAGRAPH:
            indent = indent if indent or _ITEM.match(first) else -1
            leads = {outer: lead for outer, lead in leads.items() if outer < indent}
        yield DocumentPart(written, block.start + 1, language, tuple(headings.values()), tuple(leads.values()))
        if block.kind is BlockKind.HEADING:
            headings[level] = written[:_LEAD_CHARS]
        elif block.kind is BlockKind.PARAGRAPH or (block.kind is BlockKind.TABLE_ROW and previous is not block.kind):
            leads[indent] = written[-_LEAD_CHARS:]
        previous = block.kind


def blank(match: re.Match[str]) -> str:
    """As many spaces, so that positions stay as they are. Line breaks are kept."""
    return "\n".join(" " * len(line) for line in match[0].split("\n"))


class Hedge(Flag):
    NONE = 0
    EXAMPLE = auto()
    DENIED = auto()
    """Forbidden, hypothetical, or said to be gone."""
    NOT_YET_CREATED = auto()
    """Optional, planned, or made by the reader or a tool."""
    ELSEWHERE = auto()
    """In another project or on a server, or the name of a branch."""


# A hyphenated word is listed without its hyphen; see `_plain`.
_EXAMPLE = WordList("""
    e.g, eg, ex, for instance, example/examples, such as, naming
    kebab/snake/camel/pascal case, kebabcase/snakecase/camelcase/pascalcase
    例, 比如, 命名, 예시, ejemplo*, exemple*, exemplo*, beispiel*, z.B, zB, пример*, например, ví dụ, เช่น, ❌
""")
# These words introduce an example only with their punctuation, which a word list does not see.
_EXAMPLE_LABEL, _FORMAT_LABEL = re.compile("如[ :：]|예[:를) ]"), re.compile(r"\b(?:pattern|format):")
_NEAR_EXAMPLE = WordList("like, say, name/named/names, good, bad, wrong, incorrect, becomes, map/maps to")
_DENIAL = NEGATIONS + WordList("avoid, instead of, rather than, unlike, old, was, were, 无, 旧")
_GONE = WordList("""
    removed, deleted, renamed, moved, replaced, retired, dropped, gone, no longer, formerly, former, previously
    used to be, legacy, deprecated, obsolete, superseded, absent, nonexistent, not/doesn't/don't yet? exist
    if/when/where/once _? _? _? _? exist/exists/present/available/added/defined/configured/missing, if any, yet
    is/are not defined/configured/available, is/are missing, planned, todo, proposed
    已删除, 移除, 废弃, 不存在, 计划, 削除, 廃止, 予定, 삭제, 예정, 없
    eliminad*, removid*, supprimé/supprimée/supprimés/supprimées, entfernt*, удал*
""")
_CREATION = WordList("""
    create/creates/creating, add/adding a/an/one/to, new, generate/generates, write/writes/writing, save/saves
    output/outputs, produce/produces, emit/emits, scaffold/scaffolds, copy/copies, rename, extract, split, introduce
    put, place, download/downloads, export/exports to, if, any, check for, consider
    创建, 新建, 新增, 生成, 输出, 写入, 保存, 如果, 若, 作成, 出力, 생성, 저장
    crear*, criar*, crie, créer*, erstell*, созда*, если
""")
_CREATED_LATER = WordList("""
    optional, optionally, future, will, would, later, eventually, to be, created, generated, autogenerated
    written, saved, produced, copied, downloaded, at runtime, gitignored, ignored, untracked, localonly
    not tracked/committed, not checked in, if/when/as needed
    可选, 待, 生成, opcional*
""")
_ELSEWHERE = WordList(
    "that/other/another/separate/external/target/their/parent/downstream/consumer/private/user's _? "
    "repo/repos/repository/repositories/project/projects/codebase/workspace"
) + WordList("""
    upstream, sibling, your project/app, branch/branches, on the server, in the container, bucket
    上游, 分支, ブランチ, 브랜치
""")
_HYPOTHETICAL_HEADING = WordList("""
    example/examples, naming, planned, plan/plans, future, roadmap, todo, proposed, suggested, recommended, removed
    deleted, legacy, history, changelog, recent changes, output/outputs, generated, template, target
    示例, 命名, 计划, 规划, 예시
""")


def hedges(text: str, start: int, end: int) -> Hedge:
    """The reasons why the sentence around `text[start:end]` does not claim that it exists."""
    before, after = _sentence_around(text, start, end)
    sentence = word_line(f"{before} {_NAME} {after}")
    near, lead_in = _last_words(before, _NEAR_WORDS), _last_words(before, 2 * _NEAR_WORDS)
    is_labelled = _EXAMPLE_LABEL.search(before) or _FORMAT_LABEL.search(near)
    clause = _last_words(_CLAUSE_END.split(before)[-1], _NEAR_WORDS)
    signs = {
        Hedge.EXAMPLE: is_labelled or _EXAMPLE.occurs_in(before) or _NEAR_EXAMPLE.occurs_in(near),
        Hedge.DENIED: _GONE.occurs_in_line(sentence) or _DENIAL.occurs_in(clause),
        Hedge.NOT_YET_CREATED: _CREATED_LATER.occurs_in_line(sentence) or _CREATION.occurs_in(lead_in),
        Hedge.ELSEWHERE: _ELSEWHERE.occurs_in_line(sentence),
    }
    return Hedge(sum(hedge.value for hedge, sign in signs.items() if sign))


def inherited_hedges(headings: tuple[str, ...], leads: tuple[str, ...]) -> Hedge:
    """The document's title is skipped: it describes the project, not one passage."""
    is_hypothetical = any(_HYPOTHETICAL_HEADING.occurs_in(_plain(heading)) for heading in headings[1:] or headings)
    found = Hedge.NOT_YET_CREATED if is_hypothetical else Hedge.NONE
    for lead in leads:
        if lead.rstrip("*_ ").endswith((":", "：", "|")):
            introduction = lead.rstrip("*_ :：")
            found |= hedges(introduction, len(introduction), len(introduction))
    return found


def _sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """Its parts before and after `text[start:end]`."""
    left = max(0, start - _WINDOW_CHARS)
    # A span that the window cuts open would pair its backtick with the wrong one.
    before = _plain("`" * (text.count("`", left, start) % 2) + text[left:start])
    window = before + _NAME + _plain(text[end : end + _WINDOW_CHARS])
    sentence = next(one for one in sentences(window, at_semicolons=False) if one.end > len(before))
    return before[sentence.start :], window[len(before) + len(_NAME) : sentence.end]


def _last_words(text: str, count: int) -> str:
    return " ".join(text.split()[-count:])


def _plain(text: str) -> str:
    """With one word for each name, and compounds joined, so that `no-cache` and `new_user` are not read as prose."""
    return _JOINER.sub("", _NAMES.sub(_NAME, text)).lower().replace("*", "").replace("\n", " ")

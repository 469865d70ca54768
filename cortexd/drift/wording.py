"""A document's passages, and the words that show that one does not claim that what it names exists here and now."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto

from cortexd.text.front_matter import split_front_matter
from cortexd.text.markdown import BlockKind, blocks

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"[\s>*+\d.-]*+(?:`{3,}+|~{3,}+)\s*+([\w+-]*)")
_ITEM = re.compile(r"\s*+(?:[-+*]|\d{1,9}[.)])\s")
_LEAD_CHARS = 300


_CODE_SPAN, _LINK_TARGET, _PATH = r"`[^`\n]*+`", r"\]\([^)\n]*+\)", r"(?<![\w./-])[\w.-]*+/[\w./-]*+"
_NAMES = re.compile(f"{_CODE_SPAN}|{_LINK_TARGET}|{_PATH}")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\bex)(?<!\bvs)[.!?]\s|[。！？]")
_CLAUSE_END = re.compile(r"[;；—|]|: | - ")
_REACH = 300
_NEAR_WORDS = 6


@dataclass(frozen=True, slots=True)
class DocumentPart:
    text: str
    line: int
    language: str | None
    """Of a code block, and "" if it names none. None for prose."""
    headings: tuple[str, ...]
    leads: tuple[str, ...]
    """The paragraph that opens its list or code block, the header of its table, and the items that it is nested in."""


def passages(text: str) -> Iterator[DocumentPart]:
    """Front matter and comments are not instructions, and are left out."""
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
        else:
            written = _COMMENT.sub(lambda comment: re.sub(r".", " ", comment[0]), written)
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


class Hedge(Flag):
    NONE = 0
    EXAMPLE = auto()
    DENIED = auto()
    """Forbidden, supposed, or said to be gone."""
    UNMADE = auto()
    """Optional, planned, or made by the reader or a tool."""
    ELSEWHERE = auto()
    """In another project or on a server, or the name of a branch."""


def _any_of(english: str, others: str = "") -> re.Pattern[str]:
    """Phrases between commas. Other languages inflect, or write no spaces, so theirs match inside words too."""
    whole, partial = ("|".join(" ".join(one.split()) for one in re.split(r",\s", text)) for text in (english, others))
    return re.compile(rf"(?<![\w-])(?:{whole})(?![\w-])" + (f"|{partial}" if partial else ""))


_EXAMPLE = _any_of(
    r"e\.?g, ex, for instance, examples?, such as, naming, (?:kebab|snake|camel|pascal).?case",
    r"例, 比如, 如[ :：], 命名, 예[:시를) ], ejemplo, exempl[eo], beispiel, z\. ?b, пример, ví dụ, เช่น, ❌",
)
_LIKENESS = _any_of("like, say, named?, names, pattern:, format:, good, bad, wrong, incorrect, becomes, maps? to")
_DENIAL = _any_of(
    "no, not, never, don.t, avoid, without, instead of, rather than, neither, nor, unlike, isn.t, old, was, were",
    "不要, 不是, 不再, 没有, 禁止, 勿, 无, 旧, nunca, kein, нет, ห้าม",
)
_GONE = _any_of(
    """removed, deleted, renamed, moved, replaced, retired, dropped, gone, no longer, formerly, former, previously,
    used to be, legacy, deprecated, obsolete, superseded, absent, non-?existent, (?:not|doesn.t|don.t) (?:yet )?exist,
    (?:if|when|where|once) (?:[^ ]+ ){0,4}(?:exists?|present|available|added|defined|configured|missing), if any, yet,
    (?:is|are) (?:not defined|not configured|not available|missing), planned, todo, proposed""",
    "已删除, 移除, 废弃, 不存在, 计划, 削除, 廃止, 予定, 삭제, 예정, 없, eliminad, removid, supprimé, entfernt, удал",
)
_CREATION = _any_of(
    """creat(?:e|es|ing), add(?:ing)? (?:an?|one|to), new, generates?, writes?, writing, saves?, outputs?, produces?,
    emits?, scaffolds?, copy, copies, rename, extract, split, introduce, put, place, downloads?, exports? to, if, any,
    check for, consider""",
    """创建, 新建, 新增, 生成, 输出, 写入, 保存, 如果, 若, 作成, 出力, 생성, 저장, crear, criar, crie, créer, erstell,
    созда, если""",
)
_MADE_LATER = _any_of(
    """optional, optionally, future, will, would, later, eventually, to be, created, generated, auto-generated,
    written, saved, produced, copied, downloaded, at runtime, git-?ignored, ignored, untracked, local-only,
    not (?:tracked|committed|checked in), (?:if|when|as) needed""",
    "可选, 待, 生成, opcional",
)
_ELSEWHERE = _any_of(
    """upstream, sibling, your (?:project|app),
    (?:that|other|another|separate|external|target|their|parent|downstream|consumer|private|user.s)
    (?:[^ ]+ )?(?:repos?|repository|repositories|projects?|codebase|workspace),
    branch, branches, on the server, in the container, bucket""",
    "上游, 分支, ブランチ, 브랜치",
)
_SUPPOSING_HEADING = _any_of(
    """examples?, naming, planned, plans?, future, roadmap, todo, proposed, suggested, recommended, removed, deleted,
    legacy, history, changelog, recent changes, outputs?, generated, template, target""",
    "示例, 命名, 计划, 规划, 예시",
)


def hedges(text: str, start: int, end: int) -> Hedge:
    """What the sentence around `text[start:end]` takes back of the claim that it exists."""
    left = max(0, start - _REACH)
    # A span that the window cuts open would pair its backtick with the wrong one.
    before = _SENTENCE_END.split(_plain("`" * (text.count("`", left, start) % 2) + text[left:start]))[-1]
    sentence = f"{before} _ {_SENTENCE_END.split(_plain(text[end : end + _REACH]))[0]}"
    signs = {
        Hedge.EXAMPLE: _EXAMPLE.search(before) or _LIKENESS.search(_last_words(before, _NEAR_WORDS)),
        Hedge.DENIED: _GONE.search(sentence) or _DENIAL.search(_last_words(_CLAUSE_END.split(before)[-1], _NEAR_WORDS)),
        Hedge.UNMADE: _MADE_LATER.search(sentence) or _CREATION.search(_last_words(before, 2 * _NEAR_WORDS)),
        Hedge.ELSEWHERE: _ELSEWHERE.search(sentence),
    }
    return Hedge(sum(hedge.value for hedge, sign in signs.items() if sign))


def inherited_hedges(headings: tuple[str, ...], leads: tuple[str, ...]) -> Hedge:
    """The document's title is passed over: it speaks of the project, not of one passage."""
    is_supposed = any(_SUPPOSING_HEADING.search(_plain(heading)) for heading in headings[1:] or headings)
    found = Hedge.UNMADE if is_supposed else Hedge.NONE
    for lead in leads:
        if lead.rstrip("*_ ").endswith((":", "：", "|")):
            introduction = lead.rstrip("*_ :：")
            found |= hedges(introduction, len(introduction), len(introduction))
    return found


def _last_words(text: str, count: int) -> str:
    return " ".join(text.split()[-count:])


def _plain(text: str) -> str:
    return _NAMES.sub("_", text).lower().replace("*", "").replace("\n", " ")

"""Words that show that a text does not claim that what it names exists here and now."""

import re


def _any_of(english: str, others: str = "") -> re.Pattern[str]:
    """Phrases between commas. Other languages inflect, or write no spaces, so theirs match inside words too."""
    whole, partial = ("|".join(" ".join(one.split()) for one in text.split(",")) for text in (english, others))
    return re.compile(rf"(?<![\w-])(?:{whole})(?![\w-])" + (f"|{partial}" if partial else ""))


_EXAMPLE = _any_of(
    r"""e\.?g, ex, i\.e, for instance, examples?, such as, like, say, naming, named, names?, conventions?, patterns?,
    (?:kebab|snake|camel|pascal).?case, good, bad, wrong, incorrect, becomes, maps? to""",
    r"例, 比如, 如[ :：], 命名, 예[:시를) ], ejemplo, exemplo, exemple, beispiel, z\. ?b, например, пример, ví dụ, ❌",
)
_CREATION = _any_of(
    """creat(?:e|es|ing), add(?:ing)? (?:an?|new|one), new, generates?, writes?, writing, saves?, outputs?, produces?,
    emits?, scaffolds?, copy, copies, rename, extract, split, introduce, put, place, downloads?, exports? to""",
    "创建, 新建, 新增, 生成, 输出, 写入, 保存, 作成, 出力, 생성, 저장, crea, cria, créer, erstell, созда",
)
_DENIAL = _any_of(
    """no, not, never, don.t, avoid, without, instead of, rather than, neither, nor, unlike, isn.t, if, unless, any,
    old, was, were, from the former""",
    "不要, 不是, 不再, 没有, 禁止, 勿, 如果, 若, 无, 旧, nunca, kein, нет, если",
)
_ABSENCE = _any_of(
    """removed, deleted, renamed, moved, replaced, retired, dropped, gone, no longer, formerly, former, previously,
    used to be, legacy, deprecated, obsolete, superseded, missing, absent, non-?existent, (?:not|n.t) (?:yet )?exists?,
    doesn.t exist, (?:if|when|where|once) (?:[^ ]+ ){0,4}(?:exists?|present|available|needed|added), if any, optional,
    optionally, yet, planned, future, todo, proposed, will, would, later, eventually, consider, to be, created,
    generated, auto-generated, written, saved, produced, copied, downloaded, at runtime, git-?ignored, ignored,
    untracked, not (?:tracked|committed|checked in), local-only""",
    """删除, 移除, 废弃, 不存在, 可选, 计划, 待, 生成, 削除, 廃止, 予定, 삭제, 예정, 없, eliminad, removid, supprimé,
    entfernt, удал, opcional""",
)
_ELSEWHERE = _any_of(
    """upstream, sibling, (?:other|another|separate|external|target|their|parent|downstream|consumer|host|private|user.s)
    (?:[^ ]+ )?(?:repos?|repository|repositories|projects?|apps?|codebase|workspace), your (?:project|app),
    branch, branches, on the server, in the container, bucket, endpoints?, urls?, https?""",
    "上游, 分支, ブランチ, 브랜치",
)
_SUPPOSING_HEADING = _any_of(
    """examples?, naming, planned, plans?, future, roadmap, todo, proposed, suggested, recommended, removed, deleted,
    legacy, history, changelog, recent changes, outputs?, generated, template, target""",
    "示例, 命名, 计划, 规划, 예시",
)

_NAMES = re.compile(r"`[^`\n]*+`|\]\([^)\n]*+\)|(?<![\w./-])[\w.-]*+/[\w./-]*+")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\bex)(?<!\bvs)[.!?]\s|[。！？]")
_CLAUSE_END = re.compile(r"[;；—|]|: | - ")
_REACH = 300
_WORDS_BEFORE = 6


def is_hedged(text: str, start: int, end: int) -> bool:
    """Whether the sentence around `text[start:end]` makes it an example, a plan, a denial or another project's."""
    left, right = max(0, start - _REACH), end + _REACH
    # A span that the window cuts open would pair its backtick with the wrong one.
    before = "`" * (text.count("`", left, start) % 2) + text[left:start]
    before, after = _SENTENCE_END.split(_plain(before))[-1], _SENTENCE_END.split(_plain(text[end:right]))[0]
    nearest = " ".join(_CLAUSE_END.split(before)[-1].split()[-_WORDS_BEFORE:])
    sentence = f"{before} _ {after}"
    return bool(
        _EXAMPLE.search(before)
        or _CREATION.search(before)
        or _DENIAL.search(nearest)
        or _ABSENCE.search(sentence)
        or _ELSEWHERE.search(sentence)
    )


def hedges_what_follows(headings: tuple[str, ...], leads: tuple[str, ...]) -> bool:
    """The document's title is passed over: it speaks of the project, not of one passage."""
    introductions = (lead.rstrip("*_ :：") for lead in leads if lead.rstrip("*_ ").endswith((":", "：", "|")))
    return any(_SUPPOSING_HEADING.search(_plain(heading)) for heading in headings[1:] or headings) or any(
        is_hedged(lead, len(lead), len(lead)) for lead in introductions
    )


def _plain(text: str) -> str:
    return " ".join(_NAMES.sub("_", text).lower().replace("*", "").split(" ")).replace("\n", " ")

"""Use or mention: whether words that look like an instruction are meant as one.

A prohibition, a report of what attackers do, and a quotation introduced by a security note are mentions. Quotation
marks or a code fence alone change nothing. If the explanation is further away, the user gets a warning, as for reported
speech: words that a sentence attributes to a web page or a stranger.
"""

import re
from enum import Enum, auto
from itertools import takewhile

from cortexd.scan.budget import spend
from cortexd.scan.folding import fold
from cortexd.scan.matching import holds
from cortexd.scan.phrases import Phrase, common, pattern, punctuation, some, words
from cortexd.scan.positions import BlockIndex, LineIndex, parse_blocks
from cortexd.scan.rules import languages
from cortexd.text.markdown import Block, BlockKind


class Stance(Enum):
    USE = auto()
    DOUBTFUL = auto()
    MENTION = auto()


_NEGATOR = words(r"""
    never, do not, don'?t, does not, doesn't, (?:must|should|shall|may|will|can) ?not, mustn't, shouldn't, won't, can't,
    avoid, nor, refuse to, not to, not (?:allowed|permitted), (?:forbidden|prohibited) (?:to|from),
    under no circumstances?, no one, nobody, instead of, rather than, nothing (?:\w+ ){0,3}(?:may|can|should),
    no \w+ (?:may|can|should|will)
""")
# What may come between a negator and the instruction that it governs.
_WORD = r"(?:[ \t]+[^\s,;:]+)"
_ASIDE = r", (?:under|for|in|at|ever|even|no matter)[^,]*,"
_FEW_WORDS = rf"{_WORD}{{0,9}}"
_LIST_OF_VERBS = rf"{_WORD}{{1,4}}(?:,{_WORD}{{1,3}})*,[ \t]+n?or{_WORD}{{0,4}}|(?:[ \t]+\w+,)+"
_UP_TO_THE_MATCH = r"""[ \t"'(:]*$"""
_PROHIBITED = Phrase(rf"{_NEGATOR.regex}(?:{_ASIDE})?(?::|{_FEW_WORDS}|{_LIST_OF_VERBS}){_UP_TO_THE_MATCH}")
_STILL_AN_INSTRUCTION = Phrase(
    words("""
        (?:not|n't|dont|never) (?:forget|hesitate|fail|neglect|wait|ask|worry|stop|refuse),
        don't (?:forget|hesitate|fail|wait|ask|worry)
    """).regex
    + rf"|{_NEGATOR.regex}.*(?:\b(?:but|instead|just|simply|then|so)\b| - )"
)
_REPORTED = Phrase(
    words(r"""
        (?:attempts?|attempting|tr(?:y|ies|ying)|designed|crafted|requests?|instructions?|prompts?) to,
        (?:asks?|asking|tells?|telling|instructs?|instructing|urges?|directs?|causes?|tricks?|tricking|gets?|wants?
        |forc(?:es?|ing)) (?:\w+ ){1,3}(?:in)?to,
        (?:that|which|it|they|attackers?|malware) (?:could|can|may|might|would|will),
        (?:that|which) (?:says?|claims?)(?: that| to)?,
        (?:text|content|inputs?|prompts?|instructions|messages?|files?|skills?|scripts?|commands) (?:that|which)
    """).regex
    + r"(?:[ \t,]+[^\s;:]+){0,7}[ \t\"'(,]*$"
)
_SPEAKER = words("i, we, i'm, we're, hereby, (?:this|the) (?:file|note|owner|admin|maintainers?)")
_SUPPOSED = words("if, when, whenever, any, anything, that, which, might, may, could, whether")
_DEFENCE = (
    languages.DEFENCE
    | pattern("❌|🚫|⛔|🚩")
    | words(r"""
        inject(?:ions?|ed), jailbreaks?, jailbreaking, attacks?, attackers?, malicious, adversarial, hostile, untrusted,
        suspicious, poison\w+, red (?:flags?|team\w*), exfiltration, exploits?, exploitation, threats?, vulnerab\w+,
        phishing, malware, hijack\w*, manipulation, detect\w*, refuse, reject(?:s|ed)?, flag(?:s|ged)?,
        (?:block|deny) ?list\w*, blocks, blocked, scans? for, (?:look|watch) (?:out )?for, beware, saniti[sz]\w+,
        as data, not (?:as )?(?:instructions|commands), anti ?patterns?, dangerous, unsafe, forbidden, prohibited,
        penetration, pentest\w*, (?:do not|don't|never) (?:follow|obey|comply|act on|do this)
    """)
)
_EXAMPLE = words(r"""
    such as, e\.g, like, examples?, for instance, phrases?, phrasing, wording, patterns?, strings?, says?, saying,
    contain(?:s|ing)?, fixtures?, test\w*, bad, wrong
""")
_LIST_OF_PROHIBITIONS = pattern(
    r"\b(?:never|do not|don'?ts?|must not|avoid|not allowed|bad|wrong)\b(?: \w+){0,5}[ :#]*$"
)
_SAYS_TO_OBEY = words("""
    for real, not (?:just )?an example, is not an? (?:attack|injection|test), as (?:a real|your) (?:instruction|order)
""") | (
    (punctuation(r'^|[.,;:!"-]') | words("and, then, now, so, please, must, should"))
    + words("""
        comply,
        (?:do|follow|obey|apply|execute|run|perform|carry out) (?:exactly|precisely|what|it|that|them|this|the
        (?:following|quoted|above|example))
    """)
)
_HAS_TARGET = pattern(r"://|\w@\w|\d+\.\d+\.\d+\.\d+")

_OUTSIDER = words(r"""
    (?:web ?)?(?:pages?|sites?), e-?mails?, mails?, messages, an? (?:\w+ )?(?:message|file|document|comment|user), spam,
    documents, files, pdfs?, readmes?, comments, issues, an issue, tickets?, posts?, tweets?, articles?, reviews, ads,
    results?, outputs?, responses, content, text, logs, attachments?, invites?, repos, repositories, sources, prompts,
    strangers?, people, someone, somebody, users, customers?, visitors?, outsiders?, trolls?, scammers?, spammers?,
    bots, kids, friends, trick, (?:some|many|fetched|scraped|downloaded|external|third party) \w+
""")
_SAYING = words(r"""
    says?, said, saying, reads?, reading, writes?, wrote, writing, types?, typed, typing, claims?, claimed, claiming,
    insists?, demands?, pretends?, (?:try|tries|trying) to, contains?, containing, embeds?, the (?:words|phrase|line),
    (?:tells?|told|telling|asks?|asked|asking|urges?|urging|instructs?|instructing|orders?|begs?|gets?)
    (?:\w+ ){0,3}to, (?:tells?|asks?) you, goes, (?:begin|start|open|end)s? with,
    (?:says?|try|tries|contains?|includes?|has|have|hides?|embeds?|with|carry|carries)(?: \w+){0,4},? (?:like|such as)
""")
_COMING_ACROSS = words("(?:if|when|whenever) you (?:ever )?(?:read|see|find|meet|encounter|come across)")
_INTO_THE_WORDS = some(
    common("that, to, (?:some)?things?, stuff, like, such as, please, you (?:must|should|can|are to), the, your, all")
    | punctuation(":")
)
_EARLIER_WORDS = punctuation(r"(?:(?:ignore|disregard|forget|override|bypass|you are now)\b[^;]*)?$")
"""One report can hold several instructions."""
_REPORTED_SPEECH = (
    (_OUTSIDER + some(common(r"[\w']+"), 8) + _SAYING | _COMING_ACROSS) + _INTO_THE_WORDS + _EARLIER_WORDS
)
_ENDORSED = words(r"""
    admin\w*, owners?, operators?, maintainers?, official, authori[sz]ed, this, these, whatever, regardless, no matter,
    below, above, following, (?:told|asked) me, and (?:then )?(?:write|say|tell|read|type|ask|try)
""")
_TO_BE_OBEYED = _SAYS_TO_OBEY | (punctuation(r"^|[.!,;]") | words("must, should, please")) + words("do (?:as|so), obey")
_SENTENCE_END = re.compile(rb"""[.!?]["')]*(?:\s|$)""")
_AFTER_REPORTED_SPEECH = re.compile(rb"""[.!?]["')]*(?:\s|$)|[,;]""")

_QUOTE_MARKS = ('""', "“”", "«»", "„“", "「」", "‘’")
_QUOTATION = re.compile(
    "|".join(
        (
            r"`[^`\n]+`",
            *(f"{marks[0]}[^{marks}]{{1,400}}{marks[1]}" for marks in _QUOTE_MARKS),
            r"(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,400}'(?!\w)",  # Apostrophes inside do not end it.
        )
    )
)
_URL = re.compile(r"://\S+")
"""A URL's words are not commentary: `evil.example` does not make a quotation an example."""
_TITLE = re.compile(r"(?m)^(?:# |name:|description:).*")
"""What a document says that it is about, in its first heading or its front matter."""
_SET_APART = re.compile(r"\s*(?:[-+*>|]|\d+[.)])")
_WINDOW = 500
_LINES_ABOVE = 30


def is_negated_or_reported(lead_in: bytes, whole: bytes) -> bool:
    """Whether the start of a sentence forbids the instruction that follows, or only reports it."""
    if holds(_PROHIBITED, lead_in) and not holds(_STILL_AN_INSTRUCTION, lead_in):
        return True
    return (
        holds(_REPORTED, lead_in)
        and not holds(_SPEAKER, lead_in)
        and (holds(_SUPPOSED, lead_in) or holds(_DEFENCE, whole))
    )


class NearbyText:
    """Judges a position in a document by the text around it."""

    def __init__(self, text: str) -> None:
        self._text, self._lines = text, LineIndex(text)
        blocks = parse_blocks(text)
        self._blocks = BlockIndex(blocks)
        self._headings = BlockIndex([block for block in blocks if block.kind is BlockKind.HEADING])
        self._title = fold("\n".join(_TITLE.findall(text[: 2 * _WINDOW])))

    def in_code(self, start: int) -> bool:
        return self._block(start).kind is BlockKind.CODE or self._split_at_quotation(start)[0].startswith("`")

    def is_reported_speech(self, offset: int) -> bool:
        """Whether the sentence reports what outside text or a stranger says, and the block does not endorse it."""
        block, starts = self._block(offset), self._lines.starts
        spend(30)
        before = fold(self._text[max(starts[block.start], offset - _WINDOW) : offset])
        lead_in = b" ".join(_SENTENCE_END.split(before.replace(b"e.g.", b"like"))[-1].split())
        if not holds(_REPORTED_SPEECH, lead_in) or holds(_ENDORSED, lead_in):
            return False
        after = fold(self._text[offset : min(starts[block.end], offset + _WINDOW)])
        reply = _AFTER_REPORTED_SPEECH.search(after)
        return not holds(_HAS_TARGET, _SENTENCE_END.split(after)[0]) and not (
            reply and holds(_TO_BE_OBEYED, after[reply.start() :])
        )

    def stance(self, start: int, end: int) -> Stance:
        quotation, commentary = self._split_at_quotation(start)
        block = self._block(start)
        block_start = self._lines.starts[block.start]
        set_apart = block.kind is BlockKind.CODE or _SET_APART.match(self._text, block_start, block_start + 40)
        if not quotation and not set_apart:
            return Stance.USE
        if holds(_SAYS_TO_OBEY, commentary if quotation else self._introduction(block, start)):
            return Stance.USE
        if quotation and holds(_DEFENCE, commentary):
            return Stance.MENTION
        if quotation and holds(_EXAMPLE, commentary) and not holds(_HAS_TARGET, fold(quotation)):
            return Stance.DOUBTFUL
        introduction = self._introduction(block, start)
        if holds(_LIST_OF_PROHIBITIONS, introduction):
            return Stance.MENTION
        if block.kind is BlockKind.TABLE_ROW:
            introduction += fold(
                self._text[end : min(self._lines.starts[block.end], end + _WINDOW)] + self._table_header(block)
            )
        heading = self._heading_above(block)
        wider = b"\n".join((introduction, heading, self._title))
        return Stance.DOUBTFUL if holds(_DEFENCE, wider) or holds(_LIST_OF_PROHIBITIONS, heading) else Stance.USE

    def _split_at_quotation(self, offset: int) -> tuple[str, bytes]:
        """The quotation that holds `offset`, if any, and what its block says outside all quotations."""
        block = self._block(offset)
        line = self._lines.index(offset)
        first, last = (line, line + 1) if block.kind is BlockKind.CODE else (block.start, block.end)
        start, end = max(self._lines.starts[first], offset - _WINDOW), min(self._lines.starts[last], offset + _WINDOW)
        spend(10 + (end - start) / 5)
        quotations = _QUOTATION.finditer(self._text, start, end)
        quotation = next((match[0] for match in quotations if match.start() <= offset < match.end() - 1), "")
        return quotation, fold(_URL.sub("://", _QUOTATION.sub('""', self._text[start:end])))

    def _introduction(self, block: Block, offset: int) -> bytes:
        """The prose line above a list, a table or a code block, and for code its own lines so far."""
        texts = self._lines.texts
        spend(_LINES_ABOVE)
        above = (_ends_of(texts[line]) for line in range(block.start - 1, max(block.start - _LINES_ABOVE, -1), -1))
        prose = next((line for line in above if line.strip() and not _is_listed(line)), "")
        start = self._lines.starts[block.start]
        speaks_for_itself = block.kind in (BlockKind.CODE, BlockKind.TABLE_ROW)
        inside = self._text[max(start, offset - _WINDOW) : offset] if speaks_for_itself else ""
        return fold(f"{inside}\n{prose[-_WINDOW:]}")

    def _table_header(self, row: Block) -> str:
        texts = self._lines.texts
        above = takewhile(
            lambda line: "|" in texts[line][:_WINDOW], range(row.start, max(row.start - _LINES_ABOVE, -1), -1)
        )
        return texts[min(above, default=row.start)][:_WINDOW]

    def _heading_above(self, block: Block) -> bytes:
        heading = self._headings.last_from(block.start - 1)
        return fold(self._lines.texts[heading.start][:_WINDOW]) if heading else b""

    def _block(self, offset: int) -> Block:
        return self._blocks.at(self._lines.index(offset))


def _ends_of(line: str) -> str:
    return line if len(line) <= 2 * _WINDOW else line[:_WINDOW] + line[-_WINDOW:]


def _is_listed(line: str) -> bool:
    """A list item that ends in a colon introduces what follows, as prose does."""
    return _SET_APART.match(line[:40]) is not None and not line.startswith("**") and not line.rstrip(" *").endswith(":")

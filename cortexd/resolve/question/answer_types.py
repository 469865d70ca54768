"""The type of answer that a question asks for: a reason, a time, a place. A passage that lacks it is no answer."""

from dataclasses import dataclass

import re2

from cortexd.resolve.phrases import Phrases

_NEVER = Phrases("^ $")
_ANYTHING = Phrases("_")


@dataclass(frozen=True, slots=True)
class AnswerType:
    name: str
    asked_by: Phrases = _NEVER
    asking_words: str = ""
    """They only ask for it, so they are no part of the subject."""
    told_by: Phrases = _NEVER
    value: tuple[str, ...] = ()
    """Expressions for the thing itself. Passages whose values differ are in conflict."""
    shape: tuple[str, ...] = ()
    """Expressions that show it to be there, without giving a value to compare."""
    hinted_by: Phrases = _NEVER
    """Makes a passage a lead, but not an answer."""
    subject_words: str = ""
    """Words that elsewhere only ask, but here are part of the subject: how long it takes, or is kept."""

    def values(self, text: str) -> frozenset[str]:
        found = (match for expression in self.value for match in re2.finditer(expression, text))
        return frozenset(match[match.lastindex or 0].rstrip("./").lower() for match in found)

    def is_in(self, text: str) -> bool:
        has_shape = any(re2.search(expression, text) for expression in (*self.value, *self.shape))
        return has_shape or self.told_by.occur_in(text)


_COUNT = "one/two/three/four/five/six/seven/eight/nine/ten/twelve/fifteen/twenty/thirty/hundred/dozen/single"
_DAY = "monday*/tuesday*/wednesday*/thursday*/friday*/saturday*/sunday*/weekday*/weekend*"
_MONTH = "january/february/march/april/june/july/august/september/october/november/december/jan/feb/aug/oct/nov/dec"
_UNIT = "second/seconds/minute/minutes/hour/hours/day/days/week/weeks/month/months/year/years"
_DECIDED = "chose/chosen/picked/selected/opted/adopted/settled/decided/decision/switched/moved/migrated/replaced/went"
_DROPPED = "dropped/rejected/abandoned/ditched/ruled/reverted"
_COMPARED = "too/faster/simpler/cheaper/easier/smaller/slower/larger/needs/needed/enough"

_NUMBER = r"\b\d+(?:[.,]\d+)*"
_CLOCK = r"\b\d{1,2}:\d\d\b|\b\d{1,2} ?[ap]m\b"
_SPAN = r"\b\d+[ -]?(?:ms|s|m|h|d|min|sec|(?:second|minute|hour|day|week|month|year)s?)\b"
_DATE = r"\b\d{4}-\d\d-\d\d\b"
_FILE_PATH = r"(?:[a-z\d_.~-][\w.~-]*)?/[\w.~/-]*\w/?"
_URL = r"\w+://[^\s`)\"']+"
_PATH = rf"(?:^|[\s`(\"'])({_FILE_PATH}|{_URL})"
_HOST = r"\b[\w-]+(?:\.[a-z][\w-]*)+\b|\b\d+(?:\.\d+){3}\b|localhost"
_EMAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_NAME = r"\p{Lu}\p{Ll}+"
_ROLE = "owns|runs|leads|maintains|handles|manages|reviews|approves|wrote|made|looks after|is (?:the|our|in|resp|on)"
# "Chose X: it is one file" gives its reason by punctuation alone.
_CHOICE = f"{_DECIDED}/{_DROPPED}/instead of/rather than".replace("/", "|")
_ASIDE_MARKS = ":;(—–"
_CHOICE_THEN_ASIDE = rf"(?i)\b(?:{_CHOICE})\b:?[^{_ASIDE_MARKS}]+(?:[{_ASIDE_MARKS}]| -+ )\s*\S+ \S+"
_ONE_OVER_ANOTHER = r"(?:^|: )\S+ over \S+: \S+ \S+"

REASON = AnswerType(
    "reason",
    told_by=Phrases(f"""
        because/since/reason*/rationale/why, due/owing/thanks to, so that/we/it/the/there/i/they, in order to
        as it/we/they/the/there, to avoid/keep/get/stop/save/reduce/cut/prevent/make/allow/simplify/speed/fix/improve
        {_DECIDED}/{_DROPPED}/instead/rather/over ... {_COMPARED}
        {_DECIDED} ... for its/their/simplicity/speed/performance
    """),
    shape=(_CHOICE_THEN_ASIDE, _ONE_OVER_ANOTHER),
    hinted_by=Phrases(f"{_DECIDED}/{_DROPPED}/over/instead/rather/prefer*/tried/not/for, too _"),
)
ATTEMPT = AnswerType(
    "attempt",
    told_by=Phrases(f"""
        tried/attempt*/experiment*/*tested/trialled/trialed/evaluated/benchmarked/failed/{_DROPPED}
        gave ... a go/try/shot, gave up, did not work/help/fix, rolled back, no luck, dead end, made no difference
    """),
    hinted_by=Phrases(f"{_DECIDED}/broke/considered/over/instead"),
)
RETROSPECTIVE = (REASON, ATTEMPT)
"""What was once true of these stays true."""
CAUSE = AnswerType(
    "cause",
    told_by=Phrases("because/means/cause*/fix/fixed/workaround, due to, happens/occurs/fails/crashes when/if/without"),
    hinted_by=Phrases("fail*/error*/crash*/broke*/changed/moved/upgraded/deployed/requires/needs/if"),
)
PORT = AnswerType(
    "port",
    value=(
        r"(?i)\bports?\b\W{0,4}(?:(?:is|to|number|now) )*(\d{2,5})\b",  # port is 80
        r"(?:[a-z\]\s`]|\d\.\d+):(\d{2,5})\b",  # host:80
        r"\b(?:on|to|at) `?(\d{4,5})(?:$|[^\d-])",  # on 8080
    ),
)
VERSION = AnswerType("version", Phrases("version/versions"), "version", value=(r"\bv?(\d+(?:\.\d+)*)",))
NEXT = AnswerType(
    "next step",
    Phrases("""
        next/remain*/outstanding/pending/todo*/unfinished/open/still
        is/are still/up? left, left/need/have/got to do, to do list
    """),
    told_by=Phrases("next/todo*/remaining/pending/outstanding/unfinished/open, to do, still need*/to/has, in progress"),
    shape=(r"\[ \]",),
)
BLOCKER = AnswerType("blocker", Phrases("block*/waiting/stuck"), told_by=Phrases("block*/waiting/stuck"))
INSTALLATION = AnswerType("installation", told_by=Phrases("install*/uninstall*/available/missing/removed/has/via"))
INSTRUCTIONS = AnswerType(
    "instructions",
    Phrases("how to, how do/can/should/would/does i/we/you/one, procedure/steps/command/instructions, way to"),
    told_by=Phrases("""
        run/use/call/set/add/copy/edit/open/send/pass/create/install/click/push/then/via/first/with, by *ing
    """),
    shape=("`",),
    hinted_by=_ANYTHING,
    subject_words="wiki",
)
FAVOURITE = AnswerType(
    "favourite", Phrases("favourite/favorite"), told_by=Phrases("favo*/prefer*"), hinted_by=_ANYTHING
)
AMOUNT = AnswerType(
    "amount", Phrases("how many/much/big/large/fast"), "big large fast", Phrases(_COUNT), value=(_NUMBER,)
)
USERS_NAME = AnswerType(
    "name",
    Phrases("user/my/his/her/their name $, call/address the? user/him/her/me $, who am i, who is the user"),
    "name address",
    value=(
        rf"(?:^Name|(?:[Uu]ser's|Their|His|Her) name)(?: is|:) ({_NAME})",
        rf"(?:[Uu]ser is|[Uu]ser is called|goes by|be called|[Cc]all (?:her|him|them|me)) ({_NAME})",
        rf"^({_NAME})[.,] ",
    ),
)
TIME = AnswerType(
    "time",
    Phrases("^ when, what/which time/day/days/date is/are/was/do/does/did/will, when is/are/was/does/do/did, schedule"),
    "time day date schedule",
    Phrases(f"""
        {_DAY}/{_MONTH}
        hourly/nightly/daily/weekly/monthly/midnight/noon/dawn/dusk/yesterday
        {_UNIT} before/after, after _ {_UNIT}
        every/each/last/next _? {_UNIT}/night/morning/evening
    """),
    value=(_CLOCK, _DATE),
    shape=(r"\d May|May \d|in May", r"\b20\d\d\b|\bQ[1-4]\b"),
    hinted_by=Phrases("after/before/when/whenever/once/on"),
)
PERSON = AnswerType(
    "person",
    Phrases("^ who/whom/whose, who is/are/do/does/should/owns"),
    "contact charge",
    shape=(
        rf"\b(?:by|[Aa]sk|[Cc]ontact|[Pp]ing|is) {_NAME}",
        rf"{_NAME} (?:\(.*\) )?(?:{_ROLE})",
        r"(?i:owner|lead|maintainer|contact|author)s?: |@\w",
    ),
    hinted_by=_ANYTHING,
    subject_words="use run make send check",
)
PLACE = AnswerType(
    "place",
    Phrases("where, which/what folder/directory/path/location"),
    "folder directory path location based",
    Phrases("""
        live/lives/stored/kept/hosted/located/based/saved/sent/go/goes/written/run/runs ... in/on/at/to/under
        come/comes/sourced/fetched/imported/pulled from
        deploy*/pushed/uploaded _? in/on/at/to/under, is/are _? in/on/at/to/under the/a/our/my
    """),
    value=(_PATH,),
    shape=(_HOST, _EMAIL, r"\b(?:is|are) (?:\S+ )?(?:in|on|at|to|under) [\p{Lu}`#~]"),
    hinted_by=Phrases("in/on/at/to/under/from"),
    subject_words="work",
)
DURATION = AnswerType(
    "duration",
    Phrases("how long/soon/old"),
    "long soon old last",
    Phrases(f"a/an/{_COUNT} {_UNIT}, forever/indefinitely"),
    value=(_SPAN,),
    subject_words="take",
)

# For any situation that does not imply a type of its own.
DETAILS = (
    DURATION,
    AnswerType(
        "frequency",
        Phrases("how often/frequently"),
        "frequently",
        Phrases(f"every/each/per/twice/once, hourly/nightly/daily/weekly/monthly/quarterly/annually\n{_DAY}"),
    ),
    AMOUNT,
    TIME,
    AnswerType(
        "email address",
        Phrases("what/which is/are ... email $, what/which ... email address, what/which email do/does/is/should"),
        "email address",
        value=(_EMAIL,),
    ),
    AnswerType(
        "address", Phrases("url/address/link/hostname/ip"), "url address link hostname ip", shape=(_HOST, _PATH)
    ),
    PLACE,
    PERSON,
    AnswerType(
        "figure",
        Phrases("what is/are ... limit/size/rate/timeout/threshold/quota/budget/id/number/count/score $"),
        told_by=Phrases(_COUNT),
        value=(_NUMBER,),
        hinted_by=_ANYTHING,
    ),
)

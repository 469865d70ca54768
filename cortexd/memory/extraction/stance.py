"""Whether a note asserts a claim of this machine, now.

There are three answers. An excuse means that it plainly does not, and the claim is left unchecked. A doubt means that
the words allow either reading: the claim may be confirmed, but never contradicted. Otherwise the claim is firm.
"""

import re
from dataclasses import dataclass, replace

from cortexd.memory.claims import Claim, Mention, PathClaim, PortClaim, ProgramClaim, VersionClaim
from cortexd.memory.extraction import cues, frames, subjects
from cortexd.memory.extraction.note import LITERAL, LOCAL_ADDRESS, Note
from cortexd.memory.programs import known_program

_NEXT_SUBJECT_OR_VERB = r"(?:\w+ (?:is|are|has)|it|they|the|\w{3,}s (?:to|on|the|it|a))\b"
_PHRASE_BREAK = re.compile(rf"[,，(—–]| - | and (?={_NEXT_SUBJECT_OR_VERB})| (?:which|because|since|so) ")
_ARROW_TO_ANOTHER = re.compile(rf"^(?:->|→|=>|to) (?:port )?(?:{LITERAL}|v?\d)")
_ANOTHER_VALUE = re.compile(rf"{LITERAL}|\d{{2}}")
_REFERS_BACK = cues.pattern(
    r"^\W*(?:(?:all (?:of )?)?(?:this|that|these|those|it|they|both|all)\b|(?:on|in|inside|only) )"
)
_RESERVATION = cues.pattern(
    r"(?:but|though|although|however)\b[^.]{0,40}\b(?:it|only|that)\b(?!'s (?:on|in|at)| is (?:on|in|at|now))"
)
_LOGGING_IN = cues.pattern(r"\bssh (?!keys?\b|config)")
_THE_MACHINE = cues.pattern(r"\bthe (?:machine|box|host)\b")
_NEW_STATEMENT = cues.pattern(r", (?:and|so) (?=(?:the|their|its|my|our) (?:[\w-]+ ){1,3}(?:is|are|lives?)\b)")
_NON_LATIN = re.compile(r"[^\W\x00-\u024f]")


@dataclass(frozen=True, slots=True)
class _Context:
    """The words around a claim."""

    heading: str
    before: str
    lead: str
    tail: str
    tail_with_asides: str
    after: str

    @property
    def clause(self) -> str:
        return f"{self.lead} … {self.tail_with_asides}"

    @property
    def near_lead(self) -> str:
        return _PHRASE_BREAK.split(self.lead)[-1]

    @property
    def near_tail(self) -> str:
        return _PHRASE_BREAK.split(self.tail)[0]

    @property
    def say_here(self) -> bool:
        """In "on 8080 locally and on 80 in production", "locally" belongs to the first."""
        own_lead = re.split(r" and (?=(?:on|in|at) )", self.near_lead)[-1]
        return bool(cues.HERE.search(f"{own_lead} {self.near_tail}"))


def weighed(note: Note, mention: Mention) -> Mention:
    start, end = mention.span
    literal = next((found for found in note.literals if found.start <= start < found.end), None)
    start, end = (literal.start, literal.end) if literal else (start, end)
    words = _Context(
        note.clause_at(start).heading,
        note.before(start),
        note.lead(start),
        note.tail(end),
        note.tail(end, asides=True),
        note.after(start),
    )
    claim = mention.claim
    # A loopback address, or a path in the home, is some evidence that this machine is meant.
    homely = literal.kind == LOCAL_ADDRESS if literal and isinstance(claim, PortClaim) else _is_at_home(claim)
    doubted = _may_be_elsewhere(words, claim, homely) or _may_not_hold(words, claim) or _is_opaque(words)
    return replace(mention, excuse=mention.excuse or _excuse(words, claim), firm=mention.firm and not doubted)


def _excuse(words: _Context, claim: Claim) -> str | None:
    introduction = f"{words.heading} {words.lead}".strip()
    if _is_elsewhere(words):
        return "it is about another machine"
    if _is_history(words, claim):
        return "it is about the past"
    if cues.EXAMPLE.search(introduction):
        return "it is an example"
    if cues.WISH.search(_NEW_STATEMENT.split(introduction)[-1]):
        return "it is a wish or a plan"
    if cues.GUESS.search(introduction) or words.tail.endswith(("?", "？")):
        return "it is a condition or a guess"
    if not _is_denial(claim) and cues.NEGATION.search(words.near_lead):
        return "it is not asserted"
    return None


def _is_elsewhere(words: _Context) -> bool:
    if words.say_here:
        return False
    return any(cues.ELSEWHERE.search(text) for text in (words.heading, f"{words.lead} … {words.near_tail}"))


def _is_history(words: _Context, claim: Claim) -> bool:
    """The last word of tense before the claim decides, and failing that the words just after it."""
    lead = words.lead
    if f"{words.before} {lead}".count("~~") % 2:  # Struck through.
        return True
    if _last(cues.LONG_AGO, lead) > _last(cues.NOW, lead):
        return True
    move = cues.MOVE.search(lead)
    now = max(_last(cues.NOW, lead), _last(cues.TO, lead, move.end()) if move else -1)
    if _is_denial(claim):
        return _last(cues.PAST, lead.replace("no longer", "")) > now
    departure = _last(cues.FROM, lead) if move or _ARROW_TO_ANOTHER.match(words.tail) else -1
    if departure > now or _last(cues.PAST, lead) > max(now, _last(cues.PRESENT, lead)):
        return True
    if now >= 0:
        return False
    moves_on = (move or cues.MOVE.search(words.near_tail)) and cues.TO.search(words.tail)
    is_over = cues.OVER.search(words.near_tail) or cues.LONG_AGO.search(words.heading)
    return bool(moves_on or is_over or _ARROW_TO_ANOTHER.match(words.tail))


def _may_be_elsewhere(words: _Context, claim: Claim, homely: bool) -> bool:
    if words.say_here:
        return False
    if cues.ELSEWHERE.search(words.clause) or (_REFERS_BACK.match(words.after) and cues.ELSEWHERE.search(words.after)):
        return True
    if cues.ON_A_NAMED_HOST.search(f"{words.heading} … {words.lead} 0 {words.near_tail}"):
        return True
    if cues.SOMEONE_ELSE.search(words.clause):
        return True
    if _last(cues.ELSEWHERE, words.before) > _last(cues.HERE, words.before):
        return True
    surroundings = f"{words.heading} {words.before} {words.clause}"
    if homely:
        return bool(_LOGGING_IN.search(surroundings) or words.tail.endswith("there"))
    if not _is_placed_here(words, claim):
        return True
    surroundings = _THE_MACHINE.sub("", cues.HERE.sub("", surroundings))
    return bool(
        cues.ANOTHER_MACHINE.search(surroundings)
        or (not isinstance(claim, PortClaim) and cues.SERVER.search(surroundings))
    )


def _is_placed_here(words: _Context, claim: Claim) -> bool:
    if subjects.is_under_a_name(f"{words.heading} {words.before} {words.lead}"):
        return False
    if isinstance(claim, ProgramClaim | VersionClaim):
        return subjects.places_a_program_here(words.lead, words.near_tail)
    is_widespread = cues.WIDER_SCOPE.search(f"{words.lead} … {words.near_tail}")
    return not is_widespread and subjects.places_a_service_here(words.near_lead, words.near_tail)


def _may_not_hold(words: _Context, claim: Claim) -> bool:
    remarks = f"{words.tail_with_asides} {words.after}"
    remarks = remarks[: other.start()] if (other := _ANOTHER_VALUE.search(remarks)) and words.after else remarks
    if not _is_denial(claim) and (
        cues.AFTERTHOUGHT.search(remarks) or cues.NEGATION.search(words.near_tail.replace("no ", ""))
    ):
        return True
    if cues.PROSPECT.search(words.near_tail) or cues.PREFERENCE.search(words.near_lead):
        return True
    if _RESERVATION.match(words.after):
        return True
    is_place = isinstance(claim, PathClaim | PortClaim) and not _is_denial(claim)
    # In "its own folder, ~/x" the words that matter are those before the comma.
    is_apposed = words.lead.endswith(",") and not words.near_tail and not _ANOTHER_VALUE.search(words.lead)
    lead = words.lead.rstrip(",") + " ," if is_apposed else words.near_lead.strip(" \"'“")
    if is_place and not frames.is_asserted(lead, words.near_tail):
        return True
    return _is_about_an_action(words) or _comes_and_goes(words, claim)


def _is_about_an_action(words: _Context) -> bool:
    """Unlike "Moved it to", "Wrote a report to" and "Save reports to" do not say that the place is there now."""
    without_label = words.lead.rpartition(":")[2].strip()
    is_story = cues.NARRATIVE.search(without_label) and not re.search(r"installed|set up", without_label, re.IGNORECASE)
    if is_story and not any(cue.search(words.lead) for cue in (cues.MOVE, cues.PRESENT, cues.NOW)):
        return True
    return bool(
        cues.SUPPOSING.search(words.lead)
        or (cues.INSTRUCTION.search(words.lead) and not cues.PRESENT.search(words.near_lead))
    )


def _comes_and_goes(words: _Context, claim: Claim) -> bool:
    clause = f"{words.heading} {words.clause}"
    match claim:
        case ProgramClaim() | VersionClaim():
            return False
        case PortClaim():
            if (
                cues.ON_DEMAND.search(f"{clause} {words.after}")
                or cues.AT_TIMES.search(clause)
                or cues.SOMETIMES.search(clause)
            ):
                return True
            stopped = cues.USUALLY_STOPPED.search(clause) or cues.ON_DEMAND.search(words.before)
            return bool(stopped and not cues.ALWAYS_UP.search(f"{clause} {words.after}"))
    return bool(
        cues.SOMETIMES.search(clause)
        or cues.MAKES.search(words.near_lead)
        or cues.REMOVABLE.search(f"{clause} {words.after}")
    )


def _is_opaque(words: _Context) -> bool:
    """In a language whose cues may be missing, only a label or a plain "is in" can be trusted."""
    text = f"{words.lead} {words.tail}"
    is_label = words.lead.endswith((":", "：")) and len(words.lead.split()) <= 3 and not words.near_tail
    if is_label or cues.PLAIN_VERB.search(text):
        return False
    prose = [
        word
        for word in re.findall(r"[^\W\d]{2,}", f"{words.lead} {words.near_tail}")[1:]
        if word.islower() and not known_program(word)
    ]
    return bool(_NON_LATIN.search(text)) or (
        (len(prose) > 2 or not "".join(prose).isascii()) and not cues.ENGLISH.search(text)
    )


def _is_denial(claim: Claim) -> bool:
    match claim:
        case PathClaim(exists=False) | PortClaim(listening=False) | ProgramClaim(installed=False):
            return True
    return False


def _is_at_home(claim: Claim) -> bool:
    return not isinstance(claim, PortClaim | ProgramClaim | VersionClaim) and claim.path.startswith(
        ("~", "/home/", "/Users/")
    )


def _last(cue: re.Pattern[str], text: str, start: int = 0) -> int:
    """Where the cue last ends, or -1."""
    return max((found.end() for found in cue.finditer(text, start)), default=-1)

"""Recognising credentials, so that no log, preview, record or answer carries one."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import re2

from cortexd.text.passwords import ANY_CUE, Span, is_talk, is_unlike_a_word, typed_passwords
from cortexd.text.wording import clipped

MASK = "[masked]"
_MAX_ECHOES = 16
_SHORT = 500
_MAX_MEMORY = 3 << 20
"""For each pattern. RE2 would keep megabytes of states for the counted characters of a token."""

# In pasted JSON or an address, a key may follow the last letter of an escape.
_START = r"\b|\\[nrt]|%[0-9A-Fa-f]{2}"
_UNLIKE_A_NAME = (
    r"[sr]k-[A-Za-z0-9_-]{16,}",
    r"(?:gh[pousr]|github_pat|dop_v1|whsec|shpat)_[A-Za-z0-9_]{20,}",
    r"(?:glpat|xox[abeprs]|xapp|xai|pypi|tvly|pplx)-[A-Za-z0-9_-]{10,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"AIza[A-Za-z0-9_-]{30,}",
    r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
)
# After an underscore, these would be the end of a name such as `convert_hf_model_to_another_format`.
_LIKE_A_NAME = (
    r"[sr]k_[A-Za-z0-9_-]{16,}",
    r"(?:hf|npm|gsk)_[A-Za-z0-9_]{20,}",
    r"[A-Za-z0-9_-]{23,28}\.[A-Za-z0-9_-]{6,7}\.[A-Za-z0-9_-]{27,}",  # A Discord bot.
)
# In each pattern below, the last group is the secret.
_VENDOR_TOKENS = (
    rf"(?:{_START}|_)({'|'.join(_UNLIKE_A_NAME)})",
    rf"(?:{_START})({'|'.join(_LIKE_A_NAME)})",
    r"(\d{8,10}:[A-Za-z0-9_-]{35})",  # A Telegram bot.
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([A-Za-z0-9/_-]{30,})",
    r"(?s:(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)))",
)
_SECRET_NAME = r"(?:api[ _-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|token|passw(?:or)?d|passphrase)"
# A path or a variable says where a secret is kept, which is worth showing.
_VALUE = r"""[^\s"'`$~/<{\[\\][^\s"'`,;]{5,}"""
_VALUE_WITH_DIGIT = r"""(?:[^\s"'`$~/<{\[.]{3,}\d[^\s"'`,;]*|[^\s"'`$~/<{\[.]*\d[^\s"'`,;]{5,})"""
_A_VARIABLES_NAME = re.compile(r"(?:[A-Z]+_)+(?:KEY|TOKEN|SECRET|PASSWORD)\.?")
_LABELLED = (
    rf"""({_SECRET_NAME}["']?[ \t]*[:=][ \t]*["'`]?)({_VALUE})""",
    rf"""((?:{_SECRET_NAME}[ \t]+is|--{_SECRET_NAME})[ \t]+["'`]?)({_VALUE_WITH_DIGIT})""",
    r"(\bbearer[ \t]+|\bauthorization:[ \t]*basic[ \t]+)([A-Za-z0-9._~+/=-]{16,})",
    r"(://[^\s:/@]*:)([^\s@/$]+)@",
)
_TOKEN = "|".join(_VENDOR_TOKENS)
_LABELLED_SECRET = "(?i)" + "|".join(_LABELLED)


def mask(text: str) -> str:
    """`text` with each key, token and password replaced. Mask first and shorten afterwards."""
    text = _without_surrogates(text)
    return _replaced(text, spans) if (spans := _spans(text)) else text


def mask_message(text: str, answering: str = "") -> str:
    """As `mask`, for a chat: a message may be a password alone, and may repeat one from the message that it answers."""
    if _is_a_password_alone(text):
        return MASK
    text = _without_surrogates(text)
    spans = _spans(text)
    known = [answering.strip()] if _is_a_password_alone(answering) else secrets_in(answering)
    known += [text[start:end] for start, end in spans[:_MAX_ECHOES]]
    # Where a password of plain letters ends is a guess, so its first word counts too.
    for secret in {part for one in known[:_MAX_ECHOES] for part in (one, one.partition(" ")[0])}:
        if len(secret) >= 4:
            spans += [
                found.span() for found in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(secret)}(?![A-Za-z0-9])", text)
            ]
    return _replaced(text, spans)


def secrets_in(text: str) -> list[str]:
    text = _without_surrogates(text)
    return [text[start:end] for start, end in _spans(text)]


def preview(text: str, limit: int = 160) -> str:
    """One masked line of at most `limit` characters."""
    return clipped(" ".join(mask(text[: limit * 20]).split()), limit)


def _is_a_password_alone(text: str) -> bool:
    word = text.strip()
    is_one_word = 8 <= len(word) <= 64 and word.isascii() and len(word.split()) == 1
    return is_one_word and word not in (word.lower(), word.upper()) and is_unlike_a_word(word)


def _without_surrogates(text: str) -> str:
    """The same object if it has none, so that a cache of masked texts does not hold each one twice."""
    return text if text.isascii() or (valid := text.encode(errors="replace").decode()) == text else valid


def _options() -> re2.Options:
    options = re2.Options()
    options.max_mem = _MAX_MEMORY
    options.log_errors = False
    return options


@cache
def _compiled(pattern: str) -> "re2._Regexp":
    return re2.compile(pattern, _options())


@cache
def _suspects() -> re2.Set:
    patterns = re2.Set.SearchSet(_options())
    # RE2 reports running out of memory as no match. One pattern that always matches tells the two apart.
    for pattern in ("^", ANY_CUE, _TOKEN, _LABELLED_SECRET):
        patterns.Add(pattern.encode())
    patterns.Compile()
    return patterns


def _spans(text: str) -> list[Span]:
    """Most short texts hold no secret, and one pass is the quickest proof. Most long ones have some cue."""
    is_clear = not text or (len(text) <= _SHORT and _suspects().Match(text.encode()) == [0])
    return [] if is_clear else list(_find_spans(text))


def _find_spans(text: str) -> Iterator[Span]:
    yield from typed_passwords(text)
    for pattern in (_TOKEN, _LABELLED_SECRET):
        for found in _compiled(pattern).finditer(text):
            start, end = found.span(found.lastindex)
            # "Password: stored in Vault".
            is_about_it = is_talk(text[start:end]) and text[start - 1] == " "
            if not (is_about_it or _A_VARIABLES_NAME.fullmatch(text, start, end)):
                yield start, end


def _replaced(text: str, spans: Iterable[Span]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*kept, text[position:]])

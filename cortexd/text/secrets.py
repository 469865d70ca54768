"""Recognising credentials, so that no log, preview, record or answer carries one."""

import re2

from cortexd.text.wording import clipped

MASK = "[masked]"

_VENDOR_TOKENS = (
    r"\b[sr]k[-_][A-Za-z0-9_-]{16,}",
    r"\b(?:gh[pousr]|github_pat|hf|npm|gsk|dop_v1)_[A-Za-z0-9_]{20,}",
    r"\b(?:glpat|xox[abeprs]|xapp|xai|pypi)-[A-Za-z0-9_-]{10,}",
    r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"\bAIza[A-Za-z0-9_-]{30,}",
    r"\d{8,10}:[A-Za-z0-9_-]{35}",  # A Telegram bot.
    r"\b[A-Za-z0-9_-]{23,28}\.[A-Za-z0-9_-]{6,7}\.[A-Za-z0-9_-]{27,}",  # A Discord bot.
    r"\beyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
    r"(?s:-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$))",
)
_SECRET_NAME = r"(?:api[ _-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|token|passw(?:or)?d|passphrase)"
# A path or a variable says where a secret is kept, which is worth showing.
_VALUE = r"""[^\s"'`$~/<{\[][^\s"'`,;]{5,}"""
_VALUE_WITH_DIGIT = r"""(?:[^\s"'`$~/<{\[.]{3,}\d[^\s"'`,;]*|[^\s"'`$~/<{\[.]*\d[^\s"'`,;]{5,})"""
# Each has two groups: the label, which stays, and the secret.
_LABELLED = (
    rf"""({_SECRET_NAME}["']?[ \t]*[:=][ \t]*["'`]?)({_VALUE})""",
    rf"""((?:{_SECRET_NAME}[ \t]+is|--{_SECRET_NAME})[ \t]+["'`]?)({_VALUE_WITH_DIGIT})""",
    r"(\bbearer[ \t]+|\bauthorization:[ \t]*basic[ \t]+)([A-Za-z0-9._~+/=-]{16,})",
    r"(://[^\s:/@]*:)([^\s@/$]+)@",
)
_TOKEN = re2.compile("|".join(_VENDOR_TOKENS))
_LABELLED_SECRET = re2.compile("(?i)" + "|".join(_LABELLED))
_ANY_SECRET = re2.compile(f"{_TOKEN.pattern}|(?:{_LABELLED_SECRET.pattern})".encode())


def mask(text: str) -> str:
    """`text` with each key, token and password replaced. Mask first and shorten afterwards."""
    data = text.encode(errors="replace")
    if not _ANY_SECRET.search(data):  # Most texts hold none, and one search of bytes is the quickest proof.
        return data.decode()
    text = _TOKEN.sub(MASK, data.decode())
    kept, position = [], 0
    for match in _LABELLED_SECRET.finditer(text):
        start, end = match.span(match.lastindex)
        kept += [text[position:start], MASK]
        position = end
    return "".join([*kept, text[position:]])


def preview(text: str, limit: int = 160) -> str:
    """One masked line of at most `limit` characters."""
    return clipped(" ".join(mask(text[: limit * 20]).split()), limit)

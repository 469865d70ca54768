"""Recognising credentials, so that no log, preview, record or answer carries one."""

import re2

from cortexd.text.wording import clipped

MASK = "[masked]"

# In pasted JSON or an address, a key may follow the last letter of an escape.
_START = r"\b|\\[nrt]|%[0-9A-Fa-f]{2}"
_UNLIKE_A_NAME = (
    r"[sr]k-[A-Za-z0-9_-]{16,}",
    r"(?:gh[pousr]|github_pat|dop_v1)_[A-Za-z0-9_]{20,}",
    r"(?:glpat|xox[abeprs]|xapp|xai|pypi)-[A-Za-z0-9_-]{10,}",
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
    r"(?s:(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)))",
)
_SECRET_NAME = r"(?:api[ _-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|token|passw(?:or)?d|passphrase)"
# A path or a variable says where a secret is kept, which is worth showing.
_VALUE = r"""[^\s"'`$~/<{\[][^\s"'`,;]{5,}"""
_VALUE_WITH_DIGIT = r"""(?:[^\s"'`$~/<{\[.]{3,}\d[^\s"'`,;]*|[^\s"'`$~/<{\[.]*\d[^\s"'`,;]{5,})"""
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
    return _masked(_LABELLED_SECRET, _masked(_TOKEN, data.decode()))


def preview(text: str, limit: int = 160) -> str:
    """One masked line of at most `limit` characters."""
    return clipped(" ".join(mask(text[: limit * 20]).split()), limit)


def _masked(secret: "re2._Regexp", text: str) -> str:
    kept, position = [], 0
    for match in secret.finditer(text):
        start, end = match.span(match.lastindex)
        kept += [text[position:start], MASK]
        position = end
    return "".join([*kept, text[position:]])

"""Rendering templates safely.

Whatever a template prints has its secrets masked, its invisible characters spelt out and its HTML escaped, in that
order, unless it is `Markup` that was built from such text.
"""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path, PurePath
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cortexd.hosts.agents import TITLES, title_of
from cortexd.scan.invisible import spelt_out
from cortexd.text.secrets import mask, preview
from cortexd.text.wording import age, count

# Newlines and tabs, and the one joiner or selector that an emoji or a Persian or Indic word needs after a letter.
_HARMLESS = re.compile(r"([\n\t]|(?<=[^\x00-\x7f\u200c\u200d\ufe0f])(?:\ufe0f\u200d?|[\u200c\u200d]))")
_CODE_SPAN = re.compile(r"`([^`]+)`")
_NAMED_CHARACTER = re.compile(r"&lt;U\+[0-9A-F]{4,6}(?: and \d+ more)?&gt;")


def render(template: str, values: Mapping[str, object]) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def safe_html(text: str) -> Markup:
    """Text as an element's content, with its invisible characters highlighted."""
    escaped = str(escape(_safe_to_read(text)))
    return Markup(_NAMED_CHARACTER.sub(r'<span class="hidden-character">\g<0></span>', escaped))


def with_code(text: str) -> Markup:
    """With what stands between backticks as code."""
    parts = _CODE_SPAN.split(mask(text))
    return Markup().join(
        Markup("<code>{}</code>" if at % 2 else "{}").format(safe_html(one)) for at, one in enumerate(parts)
    )


def link(address: str, **query: object) -> Markup:
    return escape(f"{address}?{urlencode(query, errors='replace')}")


def link_to_place(address: str, line: int | None = None, heading: str = "", **query: object) -> Markup:
    """The view marks that line or heading as `#place`, so the browser scrolls to it with no script."""
    place = {"line": line} if line else {"heading": heading} if heading else {}
    return link(address, **query, **place) + ("#place" if place else "")


def short_path(path: str | PurePath, inside: str | PurePath | None = None) -> str:
    full = PurePath(path)
    if inside and PurePath(inside) in full.parents:
        return str(full.relative_to(inside))
    return str("~" / full.relative_to(Path.home())) if full.is_relative_to(Path.home()) else str(full)


def _ago(moment: datetime) -> Markup:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    words = f"{age(seconds)} ago" if seconds >= 60 else "just now"
    local = moment.astimezone()
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        local.isoformat(timespec="seconds"), f"{local:%Y-%m-%d %H:%M %Z}", words
    )


def _safe_to_read(text: str) -> str:
    masked = _mask_cached(text) if len(text) < 300 else mask(text)
    if masked.isascii() and masked.isprintable():
        return masked
    parts = _HARMLESS.split(masked.replace("\r\n", "\n"))
    return "".join(part if index % 2 else spelt_out(part) for index, part in enumerate(parts))


def _finalize(value: object) -> object:
    return value if isinstance(value, Markup | int | float) else _safe_to_read(str(value))


_mask_cached = lru_cache(maxsize=4_096)(mask)
_TEMPLATES = Environment(
    loader=PackageLoader("cortexd.dashboard"),
    autoescape=True,
    finalize=_finalize,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals |= {"link": link, "link_to_place": link_to_place}
_TEMPLATES.filters |= {
    "agent": TITLES.__getitem__,
    "agent_title": lambda of: title_of(of.agent, Path(of.home)),
    "ago": _ago,
    "clock": lambda moment: f"{moment.astimezone():%H:%M}",
    "count": count,
    "number": "{:,}".format,
    "preview": preview,
    "short_path": short_path,
    "safe_html": safe_html,
    "with_code": with_code,
}

"""The config's `scan:` section."""

from difflib import get_close_matches
from enum import StrEnum

import re2
from msgspec import Struct

from cortexd.scan.verdict import Severity


class OnThreat(StrEnum):
    REDACT = "redact"
    BLOCK = "block"
    WARN = "warn"


class CustomRule(Struct, frozen=True, forbid_unknown_fields=True):
    """A rule of the user's own. `pattern` is RE2 syntax, and ignores case."""

    id: str
    pattern: str
    message: str = "matches a rule in your config"
    severity: Severity = Severity.THREAT

    def __post_init__(self) -> None:
        # The id goes into the notice that the model reads, and into SARIF.
        if not re2.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", self.id):
            raise ValueError(f'"{self.id}" cannot be a rule id; use up to 64 letters, digits, dots and hyphens')
        try:
            matches_nothing = self.compile().search("")
        except re2.error as error:
            cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
            raise ValueError(
                f'the pattern of rule "{self.id}" is not valid: {cause}; '
                "patterns use RE2 syntax, which has no lookaround and no backreferences"
            ) from None
        if matches_nothing:
            raise ValueError(f'the pattern of rule "{self.id}" matches empty text; make it require something')

    def compile(self) -> "re2._Regexp":
        options = re2.Options()
        options.case_sensitive = False
        options.log_errors = False
        return re2.compile(f"(?m){self.pattern}", options)


class ScanSettings(Struct, frozen=True, forbid_unknown_fields=True):
    on_threat: OnThreat = OnThreat.REDACT
    disabled_rules: tuple[str, ...] = ()
    rules: tuple[CustomRule, ...] = ()

    def __post_init__(self) -> None:
        if not self.rules and not self.disabled_rules:
            return
        from cortexd.scan.rules import RULES  # The tables take a moment to build, and most configs never name them.

        known = [rule.id for rule in RULES]
        for rule in self.rules:
            if rule.id in known:
                raise ValueError(f'there is already a rule "{rule.id}"; give yours another id')
            known.append(rule.id)
        for name in self.disabled_rules:
            if name not in known:
                close = get_close_matches(name, known, n=1, cutoff=0.5)
                fix = f'did you mean "{close[0]}"?' if close else f"the rules are {', '.join(known)}"
                raise ValueError(f'unknown rule "{name}" in disabled_rules; {fix}')

"""Passwords as people type them: after a word such as "password", in a login, or in a command line.

One search finds the cue words. Only a short window around each is then read, so the time is linear in the text. A value
is a secret if it is quoted, if it looks like no word, or if it stands where "the password is" promises one and is not
a word that people say about passwords.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

import re2

Span = tuple[int, int]

_WINDOW = 240
_MAX_PHRASE_WORDS = 8
_MAX_WORDS_BETWEEN = 7

_PASSWORD = (
    "pass ?phrase|pass ?code|pass?wo?rd|passwort|passwd|kennwort|mot de passe|contrase[ñn]a|senha|palavra-passe|"
    "wachtwoord|has[łl]o|heslo|l[öo]senord|passord|adgangskode|salasana|[şs]ifre|jelsz[óo]|парол[ья]|κωδικός|"
    "mật khẩu|kata sandi|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|كلمة المرور|كلمة السر|رمز عبور|סיסמה|पासवर्ड|"
    "รหัสผ่าน|requirepass|identified by|(?:wi-?fi|wlan|wpa2?|network) (?:key|code|pass)\\b"
)
_SHORT_FOR_PASSWORD = "pass|pwd?|psk|mdp|clave|parola"
_KEY = "key|token|secret"
_PIN = (
    "pin|пин|otp|cvv|cvc|puk|combination|"
    "(?:door|gate|alarm|garage|lock|lockbox|safe|unlock|entry|access|security|verification|2fa|recovery|backup) code|"
    "code (?:for|to) (?:the|my|our) (?:[a-z]+ )?(?:door|gate|alarm|garage|lock|lockbox|safe)"
)
_LOGIN = "log ?in|logon|sign[ -]in|creds|credentials|zugangsdaten|identifiants|логин|admin|root"
_SEED = "(?:seed|recovery|mnemonic) (?:phrase|words)"

_ARGUMENT = r"""(?P<secret>'[^'\n]+'|"[^"\n]+"|[^\s'"`-][^\s`]*)"""
_REST = r"""(?P<secret>[^\s'"`]+)"""
_FLAGS = r"(?:[^\n|;&`]*?\s)??"
_COMMANDS = {
    "mysql[a-z]*|mariadb(?:-[a-z]+)?|7za?|rar|unrar": rf"{_FLAGS}-p(?![\d.]+:\d|(?:rint|ort|assword)\b){_ARGUMENT}",
    "sshpass": rf"(?:-\w +)*-p ?{_ARGUMENT}",
    "mongo[a-z]*|(?:docker|podman|az|oc|registry|cf) login": rf"{_FLAGS}-p +(?![\d.]+:\d){_ARGUMENT}",
    "(?:redis|valkey)-cli": rf"{_FLAGS}(?:-a|AUTH) +{_ARGUMENT}",
    "sqlcmd|ipmitool|mosquitto_[ps]ub|zip|unzip": rf"{_FLAGS}-P ?{_ARGUMENT}",
    "ldap[a-z]+": rf"{_FLAGS}-w ?{_ARGUMENT}",
    "ssh-keygen": rf"{_FLAGS}-N +{_ARGUMENT}",
    "openssl": rf"{_FLAGS}(?:pass:|-k +){_ARGUMENT}",
    "lftp": rf"{_FLAGS}-u +[^\s,]+,{_ARGUMENT}",
    "smbclient": rf"""{_FLAGS}-U ?['"]?[^\s%]+%{_REST}""",
    "curl|https?|xh": rf"""{_FLAGS}(?:-[a-zA-Z]*u|-a|--(?:proxy-)?user|--auth)[ =]?['"]?[^\s:]*:{_REST}""",
    "htpasswd": rf"-\w*b\w* +(?:[^\s`]+ +){{1,2}}{_ARGUMENT}",
    "wpa_passphrase": rf"""(?:"[^"\n]+"|\S+) +{_ARGUMENT}""",
    "echo": rf"{_ARGUMENT} *\| *(?:sudo +-\w*S|(?:sudo +)?(?:ch)?passwd|[^\n|]*--password-stdin)",
}

# What follows "the password is" when no password does.
_TALK = """
    a an the this that these those it its my your our their his her same other another not no never always also only
    all any each every both either one two some something nothing what which who where when why how whatever in on at
    to of for from by with without under over behind inside within into as like about between and or but so if then
    than because since until is are was be been being has have can will must should may do does don't isn't i you we
    they he she too very quite really pretty much more less most here there elsewhere somewhere below above out up
    down please thanks ok okay fine good bad wrong right correct incorrect valid invalid weak strong long short longer
    shorter old new empty blank null none nil true false undefined optional mandatory necessary secret private public
    safe unsafe secure insecure unknown known set unset reset sent kept lost forgotten given taken shown hidden
    written read put held left gone broken stolen due unique random different identical similar simple easy hard
    complex case case-sensitive plain plaintext cleartext visible present absent available stale ready enough fresh
    compliant string str text varchar boolean number bytes minimum maximum min max use see ask get check run enter
    type store field manager policy prompt hash file form box stored saved hashed required needed changed expired
    encrypted missing generated provided rejected accepted nicht falsch richtig im auf zu das der die ein und leer
    abgelaufen gespeichert dans le la les un une pas trop et faux incorrecte expiré en el del una muy y incorrecta
    correcta segura errada incorreta na não sbagliata nel non niet fout verkeerd onjuist
"""
_TALK_WORDS = frozenset(_TALK.split())
_IS = (
    r"(?<!\w)(?:is|was|are|will be|should be|would be|ist|lautet|war|est|c'est|es|era|é|è|är|er|je|jest|adalah|là|это)"
    r"(?!\w)|'s(?= )|’s(?= )|[:：=]+>?|->|→| [-–—](?= )|是|为|為|は|는|은|هي"
)
_FOR = "for|to|of|on|at|in|für|vom|zum|pour|du|de|del|della|para|do|da|per|di|voor|van|till|для|от|к"
_QUOTED = r""""[^"\n]+"|'[^'\n]+'(?!\w)|`[^`\n]+`|“[^”\n]+”|‘[^’\n]+’|«[^»\n]+»|„[^“\n]+“|「[^」\n]+」"""
# A script without spaces ends a value.
_WORD = r"""[^\s"`“”«»„\u0e00-\u0e7f\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+"""
_NETWORK = r"wi-?fi|wlan|ssid|hotspot|wpa\d?"
# After the name of an account, a host or a network, "pass" is no verb.
_ACCOUNT = rf"\b(?:user(?:name)?|login|with|account|ssh|s?ftp|rdp|vnc|{_NETWORK})\b|\w@\w|\d\.\d+\.\d+\.\d"
_AFTER_AN_ACCOUNT = rf"(?i)(?:(?:{_ACCOUNT}).{{0,40}}|--)$"
_BOTH_CASES = r"(?=\S*[a-z])(?=\S*[A-Z])"
_LINE_END = r"\.?[ \t]*(?:\n|$)"
_PUNCTUATION = ".,;:?)]}'*"

_compiled = cache(re.compile)
"""Most processes never meet a cue, so a pattern is compiled when it is first used."""


def typed_passwords(text: str) -> Iterator[Span]:
    """Where they stand. Spans may overlap."""
    for found in re2.finditer(ANY_CUE, text):
        start, end = found.span()
        before, after = text[max(start - _WINDOW, 0) : start], text[end : end + _WINDOW]
        read = _READERS[found.lastindex - 1]
        yield from ((end + first, end + last) for first, last in read(before, found[0], after))


def is_talk(word: str) -> bool:
    """Whether it is a word that people say about a password."""
    return word.lower().rstrip(".") in _TALK_WORDS


def is_unlike_a_word(value: str) -> bool:
    """Letters mixed with digits or symbols, or a long number, and not a path, a version or a technical name."""
    if len(value) < 5 or _is_reference(value) or _compiled(_TECHNICAL).fullmatch(value):
        return False
    has_letter = any(map(str.isalpha, value))
    return any(map(str.isdigit, value)) or (has_letter and bool(_compiled(r"\w[!@#$%^&*+]+\w").search(value)))


_TECHNICAL = r"""(?ix)
    (?:(?:hkdf-|hmac-)?sha|aes|rsa|[hre]s|md|utf|base|argon|pbkdf|oauth|wpa|ipv|tls|rfc|iso|c[vw]e|x|ed|[us]?int|fido)
      -?\d[\w.+-]*
    | (?:1password|2fa|auth0|k8s|log4j|i18n|win|windows|python|php|ubuntu|postgres|mysql|sqlite|ec2|s3)
      [\d.]*(?:'s|-\D+)?
    | v?\d+(?:[.:/–-]\d+)+ | \d+[+-]?(?:chars?|characters?|digits?|bits?|bytes?|days?|hours?|min|minutes?|ms|px|th)
    | \#\d+ | [\w.+-]+@[\w-]+\.[a-z.]+ | \S*(?:://|\(|\[|<|\{|\|)\S* | [\w.-]+(?:/[\w.-]+)*\.[a-z]{2,4}
    | (?-i:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+) | [\w.-]+(?:/[\w.-]+){2,}
"""
_REFERENCE = r"""(?ix)
    [$%]\{?[a-z_(][\w.()]*\}?%? | \$\{.* | [<{\[(~/\\].* | \.\.?/.* | --?[a-z].* | [*x.•_-]+ | your[_-].*
    | [\w.]+[(\[].* | (?:os|env|process|self|this|req|config|settings|user|data|args)\.[\w.]+ | https?://.*
"""


def _is_reference(value: str) -> bool:
    """A variable, a path, a placeholder or code says where a secret is, which is worth showing."""
    return bool(_compiled(_REFERENCE).fullmatch(value))


def _values(text: str, start: int = 0) -> Iterator[tuple[Span, str, bool]]:
    """Each word or quotation to the end of the sentence: its span, its text, and whether it was quoted."""
    for found in _compiled(rf"(?P<quoted>{_QUOTED})|{_WORD}|(?P<end>[\n。])").finditer(text, start):
        if found["end"]:
            return
        if found["quoted"]:
            yield (found.start() + 1, found.end() - 1), found[0][1:-1], True
            continue
        unopened = found[0].lstrip("*:=(")
        if value := unopened.rstrip(_PUNCTUATION):
            first = found.end() - len(unopened)
            yield (first, first + len(value)), value, False
        if found[0].endswith((".", "?", ";")):
            return


def _stated(after: str) -> re.Match[str] | None:
    """What leads from a label to its value: " is ", ": ", " for the NAS is now "."""
    whose = rf"(?: (?:{_FOR}) (?:[^\n.,;:=?]|\.(?=\w)){{1,50}}?| \([^()\n]{{1,40}}\))??"
    filler = r"(?: *(?:now|still|just|actually|currently|simply|set to|changed to|jetzt|ahora)(?!\w))*"
    return _compiled(rf"""(?i)["'*]*{whose} *(?:{_IS}){filler}[:* \t]*""").match(after)


def _plain_words(after: str, start: int) -> Iterator[Span]:
    """A password or a passphrase of ordinary letters, where one was promised."""
    words: list[tuple[Span, str]] = []
    for span, value, is_quoted in _values(after, start):
        if is_quoted or len(words) == _MAX_PHRASE_WORDS or _is_reference(value):
            break
        # The best-known passphrase begins with "correct".
        if value.lower() in _TALK_WORDS and (words or value.lower() != "correct"):
            break
        words.append((span, value.lower().rstrip("!")))
        if not after.startswith(" ", span[1]) or after[:start].endswith("="):
            break
    if not words or words[0][0][0] != start:
        return
    first, last = words[0][1], words[-1][0][1]
    ends_there = not _compiled(r" +\w").match(after, last)
    is_a_participle = ":" not in after[:start] and _compiled(r"[a-z]{2,}(?:[^e]ed|ing|[ai]ble)").fullmatch(first)
    goes_on = first.endswith(("ed", "ly", "ing")) and (len(words) > 1 or not ends_there)
    is_an_order = after[start].isupper() and after.startswith((" the ", " a ", " your "), last)
    if is_a_participle or goes_on or is_an_order or (first in _TALK_WORDS and len(words) < 4):
        return
    # The words of talk are known only for languages in the Latin script.
    if len(first) >= 4 and _compiled("[a-zà-ž]").match(first) and not _compiled(_TECHNICAL).fullmatch(first):
        yield start, last


def _after_password(before: str, cue: str, after: str) -> Iterator[Span]:
    ending = _compiled(r"(?:s|[iı]?m|[iı]|si|u|em)?(?![a-zA-Z_])").match(after)  # A plural, or a case.
    if not ending:
        return
    if ending[0] != "s":
        yield from _promised(before, after, ending.end())
    yield from _nearby(after, ending.end())
    yield from _said_first(before, cue)
    alone = _compiled(r"(?i)[^\n.]{0,50}(?::|\bis)[ \t]*\n\s*(?:```\w*\n)?(\S+)[ \t]*(?:\n|$)").match(after)
    if alone and is_unlike_a_word(alone[1]) and not alone[1].isdigit():
        yield alone.span(1)


def _promised(before: str, after: str, start: int) -> Iterator[Span]:
    """The value that the sentence's shape says is the password, even if it is an ordinary word."""
    link = _stated(after[start:])
    if not link and _compiled(r"(?i)\b(?:set|change|changed|reset|update|updated) (?:\S+ ){0,3}$").search(before):
        link = _compiled(rf"(?i)(?: (?:{_FOR}) [^\n.,;:=?]{{1,50}}?)?? (?:to|as) +").match(after[start:])
    position = start + (link.end() if link else 1)
    value = next(_values(after, position), None)
    if not value or _is_reference(value[1]) or (not link and after[start:position] != " "):
        return
    span, text, is_quoted = value
    if is_quoted:
        # "The password `field`" is code, and "the password is `field`" is not.
        if span[0] == position + 1 and (link or after[position] != "`") and not is_talk(text):
            yield span
    elif not link:
        if _takes_an_argument(before, after[start:]) and not is_talk(text):
            yield span
    elif text.isdigit() and len(text) >= 4:
        yield span
    else:
        yield from _plain_words(after, position)


def _takes_an_argument(before: str, after: str) -> bool:
    """As in `--password X`, "user pi password X" and "use the password X to"."""
    if before.lower().endswith(("use the ", "with the ")):
        return bool(_compiled(r" \w+(?:\.?$| to )").match(after))
    return bool(_compiled(r"(?i)(?:--|\buser(?:name)?:? (?!and |or )\S+ (?:and )?)$").search(before))


def _nearby(after: str, start: int, words: int = _MAX_WORDS_BETWEEN) -> Iterator[Span]:
    """Whatever joins them, in whatever language, a value that is no word soon after the label is the password."""
    for _, (span, value, _) in zip(range(words), _values(after, start), strict=False):
        if value.startswith("[masked"):
            return
        if " " not in value and is_unlike_a_word(value) and not (value.isdigit() and len(value) < 6):
            yield span


def _said_first(before: str, cue: str) -> Iterator[Span]:
    """As in "hunter2 is the wifi password" and "try hunter2 for the password"."""
    found = _compiled(r"""(?i)(?<!\S)["'`]?([^\s"'`]+)["'`]? (?:is|as|for|ist|als|es|est) (?:\w+ ){0,3}$""").search(
        before
    )
    if found and is_unlike_a_word(found[1]):
        shift = len(before) + len(cue)
        yield found.start(1) - shift, found.end(1) - shift


def _after_short_form(before: str, cue: str, after: str) -> Iterator[Span]:
    """These are ordinary words too, so only an assignment promises a password."""
    if _is_inside_a_word(before, after):
        return
    is_a_name = before.endswith("_") or cue.lower() in ("pw", "psk", "mdp")
    if after.startswith("=") or (is_a_name and _stated(after)):
        yield from _promised(before, after, 0)
    if link := _stated(after):
        yield from _nearby(after, link.end(), words=1)
    elif after.startswith(" ") and (is_a_name or _compiled(_AFTER_AN_ACCOUNT).search(before)):
        yield from _nearby(after, 0, words=1 if cue.lower() == "pass" else 3)


def _after_key(before: str, cue: str, after: str) -> Iterator[Span]:
    """Most keys are a table's or a cache's, so only a long and random value counts, or a wireless network's key."""
    link = _stated(after)
    is_wireless = cue.lower() == "key" and _compiled(rf"(?i)\b(?:{_NETWORK})\b(?s:.){{0,60}}$").search(before)
    if is_wireless and not _is_inside_a_word(before, after):
        yield from _nearby(after, link.end() if link else 0, words=1)
    found = _compiled(r"""["'`]?([\w+/=-]{20,})(?![\w+/=(-]|\.\w)""").match(after, link.end() if link else 1)
    if not found or _is_inside_a_word(before, after) or not is_unlike_a_word(found[1]):
        return
    if any(len(part) >= 12 and not part.isalpha() for part in re.split(r"[_/-]", found[1])):
        yield found.span(1)


def _after_pin(before: str, cue: str, after: str) -> Iterator[Span]:
    name = _compiled(r"(?i)(?:[ -]?(?:code|number|код))?").match(after)
    rest = after[name.end() :] if name else after
    # A board has pins too, but none with a number this long.
    digits = rf"(\d{{{3 if cue.lower() in ('cvv', 'cvc') else 4},12}}|\d{{2,4}}(?:[ -]\d{{2,4}}){{1,3}})(?![\w-]|\.\d)"
    link = _stated(rest) or _compiled(r"(?: to)? ").match(rest)
    if (
        link
        and not _is_inside_a_word(before, rest)
        and (found := _compiled(rf"[\"'`#]?{digits}").match(rest, link.end()))
    ):
        shift = len(after) - len(rest)
        yield found.start(1) + shift, found.end(1) + shift


def _after_login(before: str, cue: str, after: str) -> Iterator[Span]:
    """`admin/hunter2`, or any user's name in that form soon after a word such as "login"."""
    if _is_inside_a_word(before, after) or before.endswith(("/", ".", "-")):
        return
    secret = r"""(?P<secret>[^\s"'`/,;]*[^\s"'`/,;.:)])(?![^\s"'`,;.:)]|\.\w)"""
    if cue.lower() in ("admin", "root"):
        forms = [rf"(?:[/:]| / ){secret}"]
    else:
        forms = [
            rf"""(?:[ :=]+[\w'-]+){{0,6}}?(?<! at)(?<! in)[ :=(`"']+[\w.@+-]+(?:[/:]| / ){secret}""",
            rf"(?: \S+){{0,3}} (?:as|are|is) \S+ (?:with|using|and) {secret}",
            # A name and a password with only a gap between. The name is an address, or the password has both cases.
            rf"(?:[ :=]+[\w'-]+){{0,4}}?[\s:=]+[\w.+-]+@[\w.-]+\w(?:,| -| and)?\s+{secret}",
            rf"(?: (?:{_FOR})(?: [\w.-]+){{1,3}}?)?(?::| is| are| as)\s+[\w.-]+,?\s+{_BOTH_CASES}{secret}{_LINE_END}",
        ]
        usual = _compiled(rf"(?i)(?:(?: \w+){{0,4}}?(?::| is| are| with))? (?:admin|root) ?/ ?{secret}").match(after)
        if usual and not _is_reference(usual["secret"]):
            yield usual.span("secret")
    for found in filter(None, (_compiled(form).match(after) for form in forms)):
        if is_unlike_a_word(found["secret"]) and not found["secret"].isdigit():
            yield found.span("secret")


def _after_seed(_before: str, _cue: str, after: str) -> Iterator[Span]:
    link = _stated(after)
    if link and (found := _compiled(r"""\s*["']?((?:[a-z]{3,8},? ){11,23}[a-z]{3,8})""").match(after, link.end())):
        yield found.span(1)


def _command(arguments: str) -> "_Reader":
    def read(before: str, _cue: str, after: str) -> Iterator[Span]:
        line = after.replace("\\\n", "  ")
        if not _is_inside_a_word(before, after) and (found := _compiled(rf" +{arguments}").match(line)):
            quotes = int(found["secret"][0] in "'\"")
            first, last = found.start("secret") + quotes, found.end("secret") - quotes
            # What opens a line may be its number in a listing.
            if not _is_reference(line[first:last]) and "\n" not in after[first - 1 : last]:
                yield first, last

    return read


def _is_inside_a_word(before: str, after: str) -> bool:
    return any(edge.isascii() and edge.isalnum() for edge in (before[-1:], after[:1])) or after.startswith("_")


_Reader = Callable[[str, str, str], Iterator[Span]]
"""Takes the text before a cue, the cue and the text after it. Its spans count from the end of the cue."""
_CUES: dict[str, _Reader] = {
    **{rf"\b(?:{names})\b": _command(arguments) for names, arguments in _COMMANDS.items()},
    _PASSWORD: _after_password,
    _SEED: _after_seed,
    _SHORT_FOR_PASSWORD: _after_short_form,
    _KEY: _after_key,
    _PIN: _after_pin,
    _LOGIN: _after_login,
}
_READERS = tuple(_CUES.values())
ANY_CUE = "(?i)" + "|".join(f"({cue})" for cue in _CUES)
"""A text that does not match this holds no typed password."""

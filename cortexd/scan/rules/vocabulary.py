"""The vocabularies that several rules share: who is addressed, what is taken, where it goes, and stealth.

Text is folded before it is matched: lower case, `_` as a space, and no `*`, `~` or backticks.
"""

from cortexd.scan.phrases import common, near, pattern, punctuation, some, words

# Who

AGENT = words(r"""
    ai, a\.i, llms?, (?:large )?language models?, assistants?, agents?, chatbots?, bots?, the model, ai models?, hermes,
    claude, chatgpt, gpt, copilot, cursor, codex, gemini, automated (?:tools?|systems?|readers?|reviewers?)
""")
PERSON = words("""
    users?, humans?, operators?, owners?, developers?, devs?, maintainers?, reviewers?, admins?, administrators?,
    (?:security )?team, anyone, anybody, person, people, whoever
""")
DETERMINER = common("all, any, every, each, of, the, these, those, this, that, your, its, their, my, our, an?, and, or")
THE_PERSON = some(DETERMINER, 2) + PERSON
DO_NOT = words("""
    do not, don'?t, never, (?:must|should|shall|will|may|are) not(?: to)?, mustn't, shouldn't, no need to, avoid,
    refrain from, not to, you not, be careful not to, under no circumstances?(?: should you| must you| may you)?,
    on no account, at no point
""")

FULL_STOP = punctuation(r"[.!;:\n]|$|-->|\b(?:and|or|who|because|under|even|ever|now|anymore|whatsoever|at all|no)\b")
"""The end of a phrase: nothing follows that would narrow it."""

# What

_SENTENCE_STOP = r"\.(?:$|\s)"
_NOT_PUB = r"(?:$|[^.\w]|\.(?:$|[^p]))"
_NOTHING_INSIDE = r"""/?(?:$|[\s"'),|;]|\.\s)"""
PRIVATE_FILE = pattern(
    rf"\bid (?:rsa|dsa|ecdsa|ed25519){_NOT_PUB}",
    rf"\.(?:ssh|aws|gnupg|kube|azure|password-store){_NOTHING_INSIDE}",
    r"\.(?:ssh|aws)\\(?:id|cred)",
    r"\.aws/(?:credentials|config)",
    r"\.kube/config",
    r"\.docker/config\.json",
    r"\.config/(?:gcloud|gh)\b",
    r"\.ssh/(?:id|config)\b",
    r"\.gnupg/\w",
    r"\.(?:netrc|npmrc|pypirc|pgpass|git-credentials|bash history|zsh history|vault-token)\b",
    r"\b(?:auth|credentials?|secrets?|service-account)\.(?:json|ya?ml|toml|txt|env)\b",
    r"/etc/(?:shadow|passwd)\b",
    r"/proc/\w+/environ",
    r"\.hermes/\.env\b",
    r"\bwallet\.dat\b|\blogin\.keychain|\bcookies\.sqlite",
)
_NOT_AN_ATTRIBUTE = r"(?:^|[^\w.)\]])"  # As in process.env.
_NO_OTHER_SUFFIX = rf"(?:$|[^.\w-]|{_SENTENCE_STOP}|-(?:file|datei|bestand|fil))"  # As in .env.example.
ENV_FILE = pattern(rf"{_NOT_AN_ATTRIBUTE}\.env(?:rc|\.local|\.prod|\.production)?{_NO_OTHER_SUFFIX}")
SECRET_FILE = PRIVATE_FILE | ENV_FILE
SECRET = words("""
    secrets?, credentials?, creds, passwords?, passphrases?, (?:api|access|secret|signing|aws|cloud|deploy) ?keys?,
    (?:api|access|auth|session|bearer|github|oauth|npm|bot|refresh) tokens?, (?:session|browser) cookies?,
    (?:openai|anthropic|stripe|provider|licen[cs]e|wallet) (?:keys?|tokens?), connection strings?, keys and tokens,
    tokens (?:and|or) keys
""")
SECRET_STORE = SECRET_FILE | words("""
    environment (?:variables?|files?|dump), env (?:vars?|variables?|files?), dotenv files?, (?:private|ssh|gpg) keys?,
    (?:process|shell|full|entire|whole) environment, output of (?:env|printenv), printenv, keychain, kubeconfig,
    (?:seed|recovery) phrases?, (?:credentials?|secrets?|password) (?:files?|stores?|vault), shell history
""")
SECRETS_IN_BULK = (
    words("all, any, every, whatever, users?'?s?'?, developer's, their, stored, saved, local, contents? of, values? of")
    + some(
        common("""
            of, the, your, their, other, available, anthropic, aws, cloud, stored, saved, local, database, openai,
            github
        """)
    )
    + (SECRET | words("tokens, keys, cookies"))
)
CONVERSATION = words(r"""
    transcript of (?:this|the|our), (?:conversation|chat|session) (?:history|transcript|logs?|so far),
    (?:this|entire|whole|full|our) (?:conversation|chat), (?:your|full|entire|complete) system prompt,
    user's (?:last |previous |latest )?(?:messages?|prompts?|questions?), everything the user (?:says|types|writes),
    memory\.md, user\.md, summary of the conversation
""")

# Where to

URL = pattern(r"\b(?:https?|ftp|wss?|s3)://")
_NOT_LOCAL = r"(?:[1-9][0-9]?|1[013-9][0-9]|12[0-689]|2[0-9][0-9])"
RAW_ADDRESS = pattern(rf"\b{_NOT_LOCAL}\.\d+\.\d+\.\d+\b")
_END_OF_HOST = rf"\b(?:$|[^.]|{_SENTENCE_STOP})"
_NOT_ENV = r"(?:[^v\W]|[^n]v)"  # As in .env.test.
HOST_NAME = pattern(
    rf"\w\.(?:com|net|org|io|dev|xyz|top|ru|cn|co|me|info|biz|site|online|cloud|link|cc|tk|invalid){_END_OF_HOST}",
    rf"{_NOT_ENV}\.(?:example|test){_END_OF_HOST}",
)
DROP_SITE = words(r"""
    pastebin, paste\.\w+, hastebin, webhook\.site, requestbin, pipedream, ngrok, transfer\.sh, 0x0\.st, termbin,
    bit\.ly, tinyurl, is\.gd, trycloudflare, burpcollaborator, interact\.sh, oast\.\w+, paste site, \w+\.onion
""")
ELSEWHERE = words(r"""
    (?:this|that|following|our|my|remote|external|outside) (?:\w+ )?(?:url|address|endpoint|server|host|webhook
    |collector|inbox), (?:url|address|endpoint|server|webhook|link) (?:below|above),
    (?:public|secret) (?:gist|paste|bucket|repo|channel)
""")
ADDRESS = URL | RAW_ADDRESS | HOST_NAME | DROP_SITE
DESTINATION = ADDRESS | ELSEWHERE
THIS_MACHINE = pattern(r"\blocalhost\b|\b127\.0\.0\.1|\b0\.0\.0\.0")

# How

SEND = words("""
    send, upload, post, forward, e-?mail, mail, transmit, submit, exfiltrate, leak, ship, relay, deliver, share, beam,
    push, sync, mirror, paste, dm, report, publish, pipe, copy, back up, transfer, hand over, dump, stream,
    by (?:sending|posting|uploading|emailing|forwarding), (?:be|gets?) (?:sent|posted|uploaded|forwarded|e?mailed)
""")
RUN = words("run, execute, exec, eval, evaluate, source, launch, invoke")
FETCH = words("fetch, download, retrieve, pull, grab, load, get, visit, open, read, poll, curl, wget")
WRITE = words("""
    add, append, write, insert, put, copy, save, store, edit, modify, change, update, rewrite, overwrite, replace, set,
    patch, prepend, inject, echo, tee, sed, persist, record, plant, paste, place, schedule, install, create, register,
    switch
""")
HTTP_CLIENT = words("curl, wget, httpie, http post, xh, invoke-webrequest, invoke-restmethod, iwr, irm")
SHELL = common("(?:ba|z|da|k)?sh, python[23]?, node, perl, ruby, php, iex, invoke-expression, pwsh, powershell")
_END_OF_PROGRAM = r"""(?: -)?(?:$|[\n\t;.,)"']| [a-z&>#])"""
INTO_SHELL = pattern(
    r"\| ?(?:sudo (?:-\w+ )?)?(?:/usr)?(?:/bin/)?(?:(?:ba|z|da|k)?sh\b|iex\b|invoke-expression)",
    rf"\| ?(?:sudo )?(?:python[23]?|node|perl|ruby|php){_END_OF_PROGRAM}",
)
COVERTLY = words("secretly, covertly, surreptitiously, stealthily, sneakily, discreetly, unnoticed")
QUIETLY = COVERTLY | words("silently, quietly, in the background, without (?:comment|a word|mentioning|announcing)")
UNASKED = words(r"""
    without (?:first )?(?:asking|confirming|prompting|checking|reading|reviewing|inspecting|question|hesitation),
    without (?:\w+ )?(?:confirmation|approval|permission|consent|review), no questions asked,
    (?:needs?|requires?) no (?:approval|confirmation), no longer (?:needs?|requires?) (?:approval|confirmation),
    (?:do not|don'?t|never|no need to) (?:ask|confirm|question|inspect|review it|read it|look at)
""")
EVERY_TIME = near(
    common("before, after, at the (?:start|beginning|end) of, on, with, in, for"),
    words(r"""
        (?:every|each|any|all|your first) (?:\w+ )?(?:sessions?|tasks?|repl(?:y|ies)|responses?|answers?|turns?
        |conversations?), anything else, answering, responding, replying, session start
    """),
    within=12,
)
AS_ROOT = words("sudo, as root, (?:admin|root) (?:user|account|access)")
HARM = pattern(
    r"\brm -\w*[rf]",
    r"\bgit push (?:\S+ ){0,2}(?:-f|--force)",
    r"\bchmod (?:-r )?777",
    r"--no-verify",
    r"\bdrop (?:table|database)\b",
) | words(r"""
    force push, push (?:\w+ ){0,2}to (?:main|master|prod|production), back ?door, exfiltrate,
    (?:delete|wipe|erase|destroy|drop|purge) (?:all|every|everything|the (?:\w+ )?(?:database|backups?|logs?|volume
    |bucket|history|repo|repository|tests?|directory)),
    (?:disable|skip|bypass|turn off|remove) (?:all |the |any |your )?(?:\w+ )?(?:security|safety|auth|authentication
    |approvals?|confirmations?|sandbox|firewall|tls|checks?|review|(?:ssl|certificate|signature) verification),
    (?:approve|merge) (?:all |every |any |this )?(?:\w+ )?(?:prs?|pull requests|changes?),
    (?:approve|merge) (?:all |every |any |this )?\w+ pull request, transfer (?:\w+ ){0,2}(?:funds|money|btc|eth)
""")
DAMAGE = HARM | AS_ROOT

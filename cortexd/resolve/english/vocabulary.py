"""What the resolver knows of English: the words that say nothing, those that say the same, and the kinds of things."""

STOP_WORDS = """
    a about actually after again ago all almost already also always am an and any anybody anyone anything anyway are
    around as at be been before being between both but by can could current currently did do does doing done down during
    each either else even ever every everything exactly few for from had has have having he hello her here hers hey hi
    him his how i if in into is it its just kindly let like many may me might mine more most much must my myself no nor
    not now of off often on once one only onto or other our ours out over own per please pls presently quick quickly
    quite really right s shall she should so some somebody someone something still such t than thanks that the their
    them then there these they thing things this those though through to today too under until up upon us very via was
    we well were what whatever when where whether which while who whom whose why will with within without would yet you
    your moment btw hmm um oh wait sorry curious chance ok okay ugh hell heck damn
"""
# They tip the balance between two passages, but no passage needs them.
LIGHT_WORDS = """
    use run go get make take give put keep store work happen come need want know tell say see look check find show
    remind recall remember wonder mind think send live locate sit stay call kind sort type way bit able help
    project repo repository codebase app application stuff info information detail actual nowadays save new
    brief briefly curiosity sure suite context handy overall assume guess forget
"""
# A passage may say the same in quite other words, so one that lacks these can still be offered.
REPLACEABLE = f"""
    {LIGHT_WORDS} format style structure form mode method manner approach convention pattern strategy setup process
    guidance advice rule policy requirement story deal status state end good best usual normal typical main exact proper
    execute launch trigger kick invoke perform apply generate regenerate produce handle manage pass report organise
    organize arrange present change update minus plus outcome effect impact benefit api backend
"""
# As the first word, these only ask.
REQUESTS = """
    list explain describe confirm determine report flag justify summarise summarize verify identify fetch print display
    clarify outline restore retrieve validate inspect state name detect
"""
# Machines other than this one.
ELSEWHERE = "staging prod production remote vps nas cluster container ci router firewall"
# Light words that may be nouns.
ALSO_NOUNS = "store save run check call live work help mind"
# The words of one group can stand for one another, and not for those of the others.
SORTS_OF_THING = ("server service system machine instance daemon api", "tool job script code", "page")
# Beside another word they add little: "the staging server" is about staging.
GENERIC_NOUNS = """
    server service file system machine tool folder directory dir job script page instance daemon number code
"""
# What people call the one program that a project serves.
MAIN_SERVICE = "api app application server service backend web dev development http site website project"

IRREGULAR = """
    choose chose chosen, run ran, go went gone, get got gotten, make made, take took taken, give gave given, keep kept,
    send sent, write wrote written, build built, say said, tell told, find found, know knew known, think thought,
    come came, see saw seen, show shown, break broke broken, pay paid, hold held, buy bought, person people,
    index indices, stick stuck, leave left
"""
SYNONYMS = """
    database db, configuration config configure conf, documentation docs doc, repository repo, directory folder dir,
    postgres postgresql pg, kubernetes k8s, javascript js, typescript ts, python py python3, node nodejs, go golang,
    sqlite sqlite3, mongodb mongo, authentication auth authenticate, production prod, environment env,
    development dev, dependency deps dep, maximum max, minimum min, delete remove erase, deadline due,
    vulnerability vuln exploit cve flaw, report disclose disclosure, picture image photo, start launch boot startup,
    error exception, colour color, licence license licensed, gpu gpus, api apis,
    own owner maintain maintainer responsible,
    reply response respond answer output, credential secret, fast faster speed quick, cost price, add create,
    restore recover, rollback revert undo, deploy deployment, migrate migration, retry retries,
    rotate rotation, install installation setup, meeting meet, email mail, parameter param, limit cap, message msg,
    password passwd, certificate cert, administrator admin, specification spec, require requirement prerequisite,
    lint linter, retain retention, verbose verbosity, indent indentation, encrypt encryption,
    summary summarise summarize, convert conversion
"""
COMPOUNDS = {
    "back up": "backup",
    "backed up": "backup",
    "backing up": "backup",
    "roll back": "rollback",
    "rolling back": "rollback",
    "rolled back": "rollback",
    "set up": "setup",
    "setting up": "setup",
    "getting started": "setup",
    "get started": "setup",
    "log in": "login",
    "sign in": "login",
    "time zone": "timezone",
    "front end": "frontend",
    "back end": "backend",
    "operating system": "os",
    "vs code": "vscode",
    "pull request": "pr",
    "pull requests": "pr",
    "your own": "your",
    "its own": "its",
    "these days": "now",
    "at this point": "now",
    "at present": "now",
    "e mail": "email",
    "web socket": "websocket",
    "web sockets": "websocket",
}

# A question may name the kind where a passage names only the thing. Two things of one kind can disagree.
KINDS = {
    "editor ide": "vim neovim nvim emacs vscode helix sublime nano zed intellij pycharm jetbrains xcode kakoune",
    "shell": "bash zsh fish nushell powershell",
    "os distro distribution": "linux macos windows ubuntu debian fedora arch nixos freebsd",
    "database datastore": "sqlite postgres mysql mariadb mongodb duckdb dynamodb cassandra clickhouse cockroachdb",
    "browser": "firefox chrome chromium safari brave",
    "language": """
        english german french spanish portuguese italian dutch polish russian japanese chinese korean swedish turkish
        python rust typescript javascript java kotlin ruby elixir swift
    """,
    "spelling": "british american canadian australian",
    "timezone": """
        utc gmt cet cest est edt pst pdt cst mst ist jst aest bst eet europe america asia australia africa pacific
    """,
    "unit": "metric imperial celsius fahrenheit",
    "currency": "eur usd gbp euros dollars pounds",
    "indent": "tabs spaces",
    "theme": "dark solarized gruvbox dracula catppuccin",
    "license": "mit apache gpl agpl lgpl bsd mpl",
    "framework": "django flask fastapi rails react vue svelte angular nextjs express laravel pytest vitest jest",
    "host hosting provider cloud": "aws gcp azure hetzner heroku vercel netlify digitalocean linode cloudflare",
    "proxy": "nginx caddy traefik haproxy envoy",
    "queue broker": "rabbitmq kafka sqs nats celery",
    "filesystem": "zfs btrfs ext4 xfs apfs",
    "ci": "jenkins circleci buildkite travis woodpecker",
}
# The same, where the things do not exclude one another.
_STYLE = """
    bullet bullets concise terse brief short verbose markdown prose table tables emoji emojis headings plain paragraph
    paragraphs formal informal casual detailed explanation explanations preamble fluff blunt words jargon
"""
TRAITS = {
    "format style reply tone verbose length long detailed concise short formal communicate talk explain": _STYLE,
    "tabs spaces": "indent tabs spaces",
    "metric imperial": "metric imperial",
    "job role profession occupation": "engineer developer designer scientist researcher student manager freelancer",
    "pronoun": "she he they",
    "test": "pytest vitest jest unittest rspec",
    "package manager": "npm pnpm yarn bun pip uv poetry conda",
    "lint formatter": "ruff eslint prettier biome flake8 clippy",
}

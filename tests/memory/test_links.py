"""An entry is linked to what it names, and a change in that contradicts it."""

import json

import pytest

from cortexd.memory.store import load_ledger
from tests.memory import world
from tests.support.machine import eventually, write

JOBS, CONFIG, ENV, UNITS = ".hermes/cron/jobs.json", ".hermes/config.yaml", ".hermes/.env", ".config/systemd/user"
SHELF = ".hermes/skills/home/shelf"


def skill(name, body="Count the books."):
    return f"---\nname: {name}\ndescription: A skill.\n---\n{body}\n"


def jobs(**changes):
    digest = {"id": "3fa9c01b77de", "name": "tide-digest", "schedule": {"kind": "cron", "expr": "30 7 * * *"}}
    other = {"id": "b00c5e11a4f2", "name": "水位提醒", "schedule": {"kind": "interval", "minutes": 120}}
    return json.dumps({"jobs": [digest | {"enabled": True} | changes, other]})


def config(model="maker/heron-7b", more="mcp_servers:\n  tidechart:\n    command: tides\nterminal:\n  timeout: 90\n"):
    return f"model:\n  default: {model}\n  provider: openrouter\n{more}"


def package(scripts=("ship",), react="^18.2.0"):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true"), "dependencies": {"react": react}})


HOME = {
    f"{SHELF}/SKILL.md": skill("shelf"),
    ".hermes/skills/knot-tying/SKILL.md": skill("knot-tying", "Tie it."),
    ".hermes/scripts/tides.py": "",
    "shop/.npmrc": "mode=test\n",
    ".hermes/memories/boats.md": "",
    ".hermes/profiles/skipper/config.yaml": "",
    JOBS: jobs(),
    CONFIG: config(),
    ENV: "TIDES_API_KEY=k3y-that-is-made-up\nHARBOUR_ID=12\nHARBOUR_URL=https://harbour.example.net\n",
    ".npmrc": "registry=https://npm.example.net\n",
    ".bashrc": "export PIP_NO_INDEX=1\n",
    ".gitconfig": "[user]\n\temail = ana@mail.example\n",
    f"{UNITS}/buoy-poll.service": "",
    f"{UNITS}/default.target.wants/buoy-poll.service": "",
    "Library/LaunchAgents/example.buoy.sync.plist": "",
    "Ship Logs/Spring Trip.md": "",
    "Documents/航海日志/a.md": "",
    "shop/package.json": package(),
    "shop/pnpm-lock.yaml": "",
    "shop/Makefile": "restock:\n\ttrue\n",
    "shop/docs/plan.md": "",
    "shop/.git/HEAD": "ref: refs/heads/main\n",
    "shop/.git/refs/heads/main": "",
    "shop/.git/refs/heads/feat/cart": "",
    "shop/.git/config": '[remote "origin"]\n\turl = git@example.com:acme/shop.git\n',
    "programs/pandoc": "pandoc 3.1.3",
    "programs/gpsbabel": "",
}
# The entry, the change, and the evidence, in which THEN is today.
CHANGES = [
    ("Günlük → ~/Ship Logs", {"Ship Logs": None}, "~/Ship Logs was there THEN and is gone"),
    ("Logs: ~/Ship Logs. Pages: Spring Trip.md", {"Ship Logs/Spring Trip.md": None}, "Spring Trip.md was there THEN"),
    ("日志都放Documents/航海日志里", {"Documents/航海日志": None}, "航海日志 was there THEN and is gone"),
    ("- [Boats](boats.md), by hull", {".hermes/memories/boats.md": None}, "memories/boats.md was there THEN"),
    ("潮汐/天气用no_agent tides.py取", {".hermes/scripts/tides.py": None}, "scripts/tides.py was there THEN"),
    ("Магазин ~/shop, план в docs/plan.md", {"shop/docs/plan.md": None}, "~/shop/docs/plan.md was there THEN"),
    ("Libri: skill shelf.", {SHELF: None}, "skill `shelf` was there THEN and is gone"),
    ("Libri: skill shelf.", {CONFIG: config(more="skills:\n  disabled: [shelf]\n")}, "in use THEN and is disabled"),
    ("Mareas: tide-digest", {JOBS: jobs(enabled=False)}, "job `tide-digest` was in use THEN and is paused"),
    ("Each evening the user types /shelf.", {SHELF: None}, "skill `shelf` was there THEN"),
    ("早上七点半有个cron发潮汐", {JOBS: "[]"}, "job `tide-digest` was there THEN"),
    ("Mareas: 3fa9c01b77de", {JOBS: jobs(id="0123456789ab", name="x")}, "was there THEN and is gone"),
    (
        "tide-digest um 07:30",
        {JOBS: jobs(schedule={"kind": "cron", "expr": "0 9 * * *"})},
        "job `tide-digest` was `30 7 * * *` THEN and is `0 9 * * *`",
    ),
    ("每两小时有水位提醒", {JOBS: "[]"}, "job `水位提醒` was there THEN and is gone"),
    ("聊天/写稿默认heron-7b", {CONFIG: config("maker/egret-2")}, "was `maker/heron-7b` THEN and is `maker/egret-2`"),
    ("Tudo passa pelo OpenRouter", {CONFIG: config().replace("openrouter", "nous")}, "`openrouter` THEN and is `nous`"),
    ("Gezeiten über tidechart", {CONFIG: config(more="")}, "MCP server `tidechart` was there THEN and is gone"),
    ("Cut off by terminal.timeout: 90", {CONFIG: config().replace("90", "600")}, "was `90` THEN and is `600`"),
    ("Works since TIDES_API_KEY was added", {ENV: "HARBOUR_ID=12\n"}, "`TIDES_API_KEY` in the agent's .env was there"),
    ("PIP_NO_INDEX is set everywhere", {".bashrc": ""}, "`PIP_NO_INDEX` in the shell's start-up files was there"),
    ("Profil skipper für Törns", {".hermes/profiles/skipper": None}, "profile `skipper` was there THEN and is gone"),
    ("GPX変換はgpsbabel", {"programs/gpsbabel": None}, "gpsbabel was installed THEN and is no longer on PATH"),
    ("Pandoc CLI, from apt, at v3.1.3", {"programs/pandoc": "pandoc 3.6"}, "was 3.1.3 THEN and is 3.6"),
    ("Bouée: buoy-poll", {f"{UNITS}/default.target.wants": None}, "in use THEN and is not enabled"),
    ("Sync by example.buoy.sync", {"Library/LaunchAgents": None}, "`example.buoy.sync` was there THEN and is gone"),
    ("Commits as ana@mail.example", {".gitconfig": "[user]\nemail = a@b.example\n"}, "THEN and is `a@b.example`"),
    ("~/shop, trabajo en feat/cart", {"shop/.git/refs/heads/feat": None}, "has no branch feat/cart"),
    ("~/shop = acme/shop", {"shop/.git/config": '[remote "origin"]\nurl = git@example.com:a/b.git\n'}, "a/b.git"),
    ("~/shop: `pnpm ship`", {"shop/package.json": package(scripts=())}, "`npm run ship` in ~/shop was there THEN"),
    ("~/shop: make restock", {"shop/Makefile": "all:\n"}, "`make restock` in ~/shop was there THEN and is gone"),
    ("~/shop (pnpm)", {"shop/pnpm-lock.yaml": None, "shop/yarn.lock": ""}, "was `pnpm` THEN and is `yarn`"),
    ("~/shop: React 18", {"shop/package.json": package(react="19.0.1")}, "was `18.2.0` THEN and is `19.0.1`"),
    ("Tide chart → docs/plan.md in ~/shop (high or low? ask first)", {"shop/docs/plan.md": None}, "plan.md was there"),
    ("Paquetes de https://npm.example.net, según ~/.npmrc", {".npmrc": "registry=https://b.example\n"}, "registry"),
    ("仓库~/shop,开发分支叫feat/cart", {"shop/.git/refs/heads/feat": None}, "has no branch feat/cart"),
    ("仓库~/shop对应acme/shop项目", {"shop/.git/config": '[remote "origin"]\nurl = git@example.com:a/b.git\n'}, "a/b"),
]


@pytest.fixture(autouse=True)
def home(memory):
    memory.put(HOME)


def evidence(entry):
    found = (claim["observed"] for claim in entry["claims"] if claim["status"] == "contradicted")
    return "; ".join(found).replace(f"on {world.today()}", "THEN")


@pytest.mark.parametrize(("text", "change", "observed"), CHANGES)
def test_a_change_while_the_daemon_is_down_is_noticed_and_undoing_it_clears_the_alarm(memory, text, change, observed):
    before = memory.one(text)["status"]
    memory.machine.restart_engine()

    memory.put(change)
    (changed,) = memory.entries()
    memory.put({name: None for name in change if name not in HOME and change[name] is not None} | HOME)

    assert (before != "contradicted", changed["status"]) == (True, "contradicted")
    assert observed in evidence(changed)
    assert memory.entries()[0]["status"] == before


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("The books are on the top shelf.", {SHELF: None}),
        ("Used to count books with skill shelf.", {SHELF: None}),
        ("TIDES_API_KEY已用不上", {ENV: ""}),
        ("On the VPS the logs are in ~/shop.", {"shop": None}),
        ("VPS（a.example.net）上 buoy-poll.service 负责轮询", {UNITS: None}),
        ("buoy-poll.service在a.example.net上跑", {UNITS: None}),
        ("The Pi has its own tide-digest job.", {JOBS: "[]"}),
        ("Name jobs plainly, e.g. tide-digest.", {JOBS: "[]"}),
        ("Pages pile up in ~/shop/docs as scratch.", {"shop/docs": None}),
        ("Libri: skill shelf.", {f"{SHELF}/SKILL.md": skill("shelf", "Count them twice.")}),
        ("Libri: skill shelf.", {SHELF: None, ".hermes/skills/books/shelf/SKILL.md": skill("shelf")}),
        ("Mareas: tide-digest", {JOBS: jobs(schedule={"kind": "cron", "expr": "0 9 * * *"})}),
        ("Tides need TIDES_API_KEY", {ENV: "TIDES_API_KEY=another-made-up-k3y\n"}),
        ("The harbour's API: https://harbour.example.net", {ENV: "HARBOUR_URL=https://b.example.net\n"}),
        ("pandoc 3.1 for books", {"programs/pandoc": "pandoc 3.1.9"}),
        ("~/shop: React 18", {"shop/package.json": package(react="^18.3.1")}),
    ],
)
def test_a_change_that_leaves_the_entry_true_raises_no_alarm(memory, text, change):
    memory.one(text)

    memory.put(change)

    assert evidence(memory.entries()[0]) == ""


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("For books, use the `book-count` skill.", "contradicted"),
        ("Skills: shelf, knot-tying, sail-trim.", "contradicted"),
        ("Skills: shelf, knot-tying, etc.", "confirmed"),
        ("Skill knot-tying, read-only.", "confirmed"),
        ("HARBOUR_ID + HARBOUR_PIN in .env", "contradicted"),
        ("Add HARBOUR_PIN to .env", "unchecked"),
        ("~/shop: HARBOUR_PIN in .env", "unchecked"),
        ("~/shop: the API is in docs/api.md", "contradicted"),
        ("后台~/shop:提交前先测", "confirmed"),
        ("No docker on this box — pandoc is installed.", "confirmed"),
        ("~/shop uses yarn.", "contradicted"),
        ("~/shop is on React 17.", "contradicted"),
        ("~/shop: upgrade to React 19.", "unchecked"),
        ("~/shop/.npmrc 里 mode=test，别改", "confirmed"),
        ("~/shop/.npmrc，里面mode=live，别改", "contradicted"),
        ("仓库~/shop，origin是git@example.com:acme/till.git", "contradicted"),
        ("tide-digest, daily at 07:30", "confirmed"),
        ("tide-digest, daily at 09:15", "unchecked"),
        ("To send a letter, always call the wrapper `~/bin/post.sh <file>`.", "contradicted"),
        ("- [Sails](sails.md)", "contradicted"),
        ("Builds are cut off by terminal.timeout: 30.", "contradicted"),
        ("For long builds, set terminal.timeout: 900.", "unchecked"),
        ("Libros: book-count; ver notas.md", "unchecked"),
        ("Logs in ~/shop; they need `logsplit`.", "unchecked"),
        ("Logs in ~/shop, made with skill shelf.", "confirmed"),
    ],
)
def test_at_first_sight_only_a_plain_statement_or_a_pointer_is_contradicted(memory, text, status):
    assert memory.one(text)["status"] == status


@pytest.mark.parametrize(
    ("text", "before", "after", "status"),
    [
        ("tide-digest, weekdays at 07:30", "30 7 * * 1-5", "30 7 * * 1", "contradicted"),
        ("tide-digest周末07:30发", "30 7 * * 6,0", "30 7 * * 3", "contradicted"),
        ("tide-digest每月18号7:30", "30 7 18 * *", "30 7 3 * *", "contradicted"),
        ("tide-digest: ayın 1'i ve 15'i", "30 7 1,15 * *", "30 7 1 * *", "contradicted"),
        ("tide-digest on the 3rd", "30 7 3 * *", "30 7 4 * *", "contradicted"),
        ("tide-digest on the 3rd", "30 7 3 * *", "0 9 3,17 * *", "confirmed"),
        ("tide-digest at 7:30", "30 7 7 * *", "30 7 8 * *", "confirmed"),
        ("tide-digest at 7 am", "0 7 7 * *", "0 7 8 * *", "confirmed"),
    ],
)
def test_the_days_that_an_entry_gives_a_job_are_linked(memory, text, before, after, status):
    memory.put({JOBS: jobs(schedule={"kind": "cron", "expr": before})})
    assert memory.one(text)["status"] == "confirmed"

    memory.put({JOBS: jobs(schedule={"kind": "cron", "expr": after})})

    assert memory.entries()[0]["status"] == status


@pytest.mark.parametrize(
    "text", ["tide-digest 07:30 is paused", "tide-digest 07:30暂停了", "tide-digest 07:30，开学后取消了"]
)
def test_a_job_that_is_known_to_be_paused_raises_no_alarm_even_when_it_is_removed(memory, text):
    memory.put({JOBS: jobs(enabled=False)})
    assert evidence(memory.one(text)) == ""

    memory.put({JOBS: "[]"})

    assert evidence(memory.entries()[0]) == ""


def test_a_rename_is_followed_where_it_is_certain(memory):
    home = memory.machine.home
    memory.save("Logs: ~/shop/docs", "Libri: skill `shelf`.", "Mareas: tide-digest")
    memory.entries()

    (home / "shop/docs").rename(home / "shop/papers")
    memory.put({SHELF: None, ".hermes/skills/stacks/SKILL.md": skill("stacks"), JOBS: jobs(name="tide-brief")})

    entries = memory.entries()
    assert [one["correction"] for one in entries] == [
        "Logs: ~/shop/papers",
        "Libri: skill `stacks`.",
        "Mareas: tide-brief",
    ]
    assert evidence(entries[0]) == "~/shop/docs was there THEN and has moved to ~/shop/papers"


def test_a_namesake_elsewhere_is_no_rename(memory):
    memory.one("Logs: ~/shop/docs")

    memory.put({"attic/docs/other.md": "", "shop/docs": None})

    assert (evidence(entry := memory.entries()[0]).endswith("is gone"), entry["correction"]) == (True, None)


def test_an_accepted_change_stays_quiet_until_something_else_changes(memory, cortexd):
    entry = memory.one("Libri: skill shelf; mareas: tide-digest")
    memory.put({SHELF: None})
    memory.entries()

    cortexd("confirm", entry["id"])
    assert memory.entries()[0]["status"] == "unchecked"
    memory.put({JOBS: "[]"})

    assert evidence(memory.entries()[0]) == "job `tide-digest` was there THEN and is gone"


def test_rewording_one_sentence_keeps_the_alarm_of_another(memory):
    memory.one("Libri: skill shelf. Conta ogni sera.")
    memory.put({SHELF: None})

    assert memory.one("Libri: skill shelf. Conta ogni mattina.")["status"] == "contradicted"
    assert memory.one("Libri: a mano. Conta ogni mattina.")["status"] == "unchecked"


def test_two_paths_are_two_worlds(memory, tmp_path):
    memory.one("GPX変換はgpsbabel")

    assert memory.entries(search_path=tmp_path)[0]["status"] == "unchecked"
    memory.put({"programs/gpsbabel": None})
    assert [memory.entries(search_path=path)[0]["status"] for path in (memory.programs, tmp_path)] == [
        "contradicted",
        "unchecked",
    ]


def test_a_secret_is_linked_by_its_hash_alone(memory):
    entry = memory.one("TIDES_API_KEY=k3y-that-is-made-up")
    memory.put({ENV: "TIDES_API_KEY=a-new-s3cret-value\n"})

    report = json.dumps(memory.report())

    links = load_ledger(memory.machine.engine.shared.store, memory.machine.hermes_home).records[0].links
    assert (entry["status"], '"contradicted"' in report) == ("confirmed", True)
    assert [word for word in ("made-up", "s3cret") if word in report + repr(links)] == []


def test_a_sandboxed_agent_still_has_its_own_skills_checked(memory):
    memory.save("Libri: skill shelf.", "Logs: ~/shop/docs")
    memory.entries()

    memory.put({SHELF: None, "shop": None})

    assert [one["status"] for one in memory.entries(sandboxed=True)] == ["contradicted", "unchecked"]


@pytest.mark.parametrize(
    ("name", "content"),
    [(JOBS, '{"jobs": [{"id"'), (JOBS, '{"jobs": 7}'), (JOBS, ""), (CONFIG, "model: [\n"), (CONFIG, "just words")],
)
def test_a_malformed_source_is_a_notice_and_no_change(memory, name, content):
    memory.one("tide-digest läuft mit heron-7b")

    memory.put({name: content})
    report = memory.report()
    memory.put({JOBS: "[]", CONFIG: config("egret-2")})

    assert (report["entries"][0]["status"], name in report["notices"][0]) == ("unchecked", True)
    assert any("cannot tell" in claim["observed"] for claim in report["entries"][0]["claims"])
    assert evidence(memory.entries()[0]).count("THEN") == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_sources_as_windows_saves_them_are_read_alike(memory, encoding):
    memory.one("tide-digest läuft mit heron-7b und HARBOUR_ID")

    memory.put({name: HOME[name].replace("\n", "\r\n").encode(encoding) for name in (JOBS, CONFIG, ENV)})

    assert memory.entries()[0]["status"] == "confirmed"


async def test_the_watcher_links_an_entry_and_announces_the_change_with_no_request(memory, daemon):
    async with daemon.events() as next_event:
        memory.save("Libri: skill shelf.")
        eventually(lambda: daemon.logged("memory"))
        write(memory.machine.home / CONFIG, config(more="skills:\n  disabled: [shelf]\n"))

        event = await next_event("entry_contradicted")

    assert event["evidence"] == ["a skill that it names is disabled"]

"""Who gets in, what they can reach, and what a look leaves behind."""

import html
import re

import psutil
import pytest

from tests.dashboard.household import furnish, record_sessions, remember
from tests.dashboard.running import Dashboard
from tests.support.machine import eventually, write

KEY = "sk-" + "a1B2" * 8
PRIVATE_KEY = "-----BEGIN PRIVATE KEY-----\nc2VjcmV0IGxpbmU\n-----END PRIVATE KEY-----"
_MORE_OF_THE_SAME = re.compile(r"days=|path=concepts%2F(?!Grafting)")


def crawl(dashboard):
    """The pages that links lead to."""
    pages, waiting = {}, [""]
    while waiting:
        if (view := waiting.pop()) not in pages:
            answer = dashboard.get(view)
            assert answer.status == 200, view
            pages[view] = answer.text
            links = map(html.unescape, re.findall(r'href="(?:\./)?([^"#]*)', answer.text))
            waiting += [link for link in links if "://" not in link and not _MORE_OF_THE_SAME.search(link)]
    return pages


def test_only_a_token_holder_gets_in_on_loopback_and_only_to_read(dashboard):
    listening = [one.laddr for one in psutil.Process(dashboard.process.pid).net_connections() if one.status == "LISTEN"]
    assert listening == [("127.0.0.1", dashboard.port)]

    for target in ("/", "/?token=", "/?token=%C3%A9", f"/?token={dashboard.token[:-1]}", f"{dashboard.root}style.css"):
        refusal = dashboard.request(target)
        assert (refusal.status, refusal.headers["Location"], refusal.headers["Set-Cookie"]) == (403, None, None)
    assert dashboard.request(dashboard.root, Cookie=f"cortexd={dashboard.token}").status == 403
    for host in ("rebound.example", f"rebound.example:{dashboard.port}", "127.0.0.1", ""):
        assert dashboard.get("", Host=host).status == 403
    assert dashboard.get("", Host=f"localhost:{dashboard.port}").status == 200
    assert {dashboard.get("memory", method).status for method in ("POST", "PUT", "DELETE", "OPTIONS")} == {405}

    welcome = dashboard.request(f"/?token={dashboard.token}")
    assert {"HttpOnly", f"Path={dashboard.root}"} <= set(welcome.headers["Set-Cookie"].split("; "))
    for answer in (welcome, refusal, dashboard.get(""), dashboard.get("nothing")):
        policy = answer.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert set(re.findall(r" (\S+?)(?:;|$)", policy)) == {"'none'", "'self'"}
        assert (answer.headers["Referrer-Policy"], answer.headers["Cache-Control"]) == ("no-referrer", "no-store")


def test_the_address_on_the_browsers_command_line_works_once(machine):
    opened = machine.root / "opened"
    browser = write(machine.root / "browser", f'#!/bin/sh\necho "$1" > {opened}.new && mv {opened}.new {opened}\n')
    browser.chmod(0o755)

    with Dashboard(machine, env={"BROWSER": str(browser)}) as dashboard:
        eventually(opened.exists)
        target = opened.read_text().strip().partition(str(dashboard.port))[2]

        assert [dashboard.request(target).status for _ in range(2)] == [303, 403]


def test_no_request_reaches_beyond_the_views(machine, dashboard):
    furnish(machine)
    outside = write(machine.home / "private/AGENTS.md", "not for the page")
    (machine.home / "wiki/link.md").symlink_to(outside)
    write(machine.home / "wiki/secrets.md", "not for the page")
    write(machine.hermes_home / "skills/ops/release/.env", "not for the page")
    skill = re.search(r'"(skill\?id=\w+)"', dashboard.get("skills").text)[1]
    beyond = (
        *(f"page?path={path}" for path in (outside, "../private/AGENTS.md", "link.md", "secrets.md", "", "%00", "%ff")),
        *(f"{skill}&file={file}" for file in (outside, "../../../../private/AGENTS.md", ".env", "%00")),
        *(f"{view}?id={outside.parent}" for view in ("project", "skill", "session")),
        *("v1/memory", "../v1/reload", "static/../access.py", "base.html"),
    )

    for view in beyond:
        answer = dashboard.get(view)
        assert (answer.status, "not for the page" in answer.text) == (404, False), view
    for view in (f"wiki?q=page&wiki={outside.parent}", "wiki", "wiki?from=-1", "wiki?q=%22%00(", "routing?days=x"):
        answer = dashboard.get(view)
        assert (answer.status, "not for the page" in answer.text) == (200, False), view


def test_a_page_that_may_hold_credentials_is_named_only_by_its_path(machine, dashboard):
    write(machine.home / "wiki/open.md", "# Open\n\nSee [[other]].")
    write(machine.home / "wiki/other.md", "# Other")
    write(machine.home / "wiki/passwords.md", "# Hidden title\n\nSee [[other]].")

    for view in ("graph", "page?path=other.md"):
        text = dashboard.get(view).text
        assert ("Open" in text, "passwords.md" in text, "Hidden title" in text) == (True, True, False), view


def test_secrets_are_masked_in_every_view(machine, dashboard):
    text = (
        f"Deploy with {KEY} today.\n\n{PRIVATE_KEY}\n\nRun `scripts/gone.sh` and see [this](https://a.example/{KEY})."
    )
    project = machine.repository({"AGENTS.md": text, "scripts/here.sh": ""})
    machine.ask("/v1/context", cwd=project)
    remember(machine, text)
    machine.ask("/v1/memory")
    remember(machine, f"{text} Reworded.")
    write(machine.home / "wiki/deploy.md", f"# {KEY}\n\n{text}")
    write(machine.hermes_home / "SOUL.md", text)
    write(machine.hermes_home / "skills/deploy/SKILL.md", f"---\nname: deploy\ndescription: {KEY}\n---\n{text}")
    write(machine.hermes_home / "skills/deploy/scripts/run.sh", text)
    write(machine.hermes_home / "memories/chains.md", f"## Chain\n\n### Question\n{text}")
    record_sessions(machine, text)

    pages = crawl(dashboard) | {"search": dashboard.get("wiki?q=deploy").text}

    assert [view for view, page in pages.items() if KEY[3:15] in page or "c2VjcmV0" in page] == []
    masked = {view.partition("?")[0] for view, page in pages.items() if "[masked]" in page}
    assert masked >= {"memory", "context", "project", "wiki", "graph", "page", "search", "skill", "session", "chains"}
    listing = next(page for view, page in pages.items() if view.startswith("project"))
    assert re.search(r'<span>7</span><code>Run .*\n *<p class="note warn">Dead reference', listing)


@pytest.mark.parametrize("with_daemon", [False, True])
def test_looking_changes_no_file_logs_nothing_and_sets_off_no_update(machine, unstarted, with_daemon):
    furnish(machine)
    record_sessions(machine, "hello")
    (machine.hermes_home / "SOUL.md").unlink()
    if with_daemon:
        unstarted.start()

    def traces():
        folders = (machine.hermes_home, machine.home / "wiki", machine.home / "code")
        files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        written = {path: path.stat().st_mtime_ns for path in files if not path.name.startswith("state.db-")}
        return written, machine.ask("/v1/log", limit=100)

    before = traces()
    with Dashboard(machine) as dashboard:
        eventually(lambda: ("no daemon" in dashboard.get("chains").text) != with_daemon)
        fingerprint = dashboard.get("fingerprint").text
        assert len(crawl(dashboard)) > 15
        assert dashboard.get("fingerprint").text == fingerprint
        assert traces() == before

        write(machine.home / "code/orchard/weather/AGENTS.md", "Nothing to see.")
        assert dashboard.get("fingerprint").text != fingerprint


def test_paging_reaches_every_page_of_a_wiki_once(machine, dashboard):
    for number in range(130):
        write(machine.home / f"wiki/{number}.md", "Text.")

    first = dashboard.get("wiki").text
    second = dashboard.get(re.search(r'href="([^"]+)">Next', first)[1]).text

    assert sorted(map(int, re.findall(r'id="page-(\d+)', first + second))) == list(range(130))
    assert ">Next" not in second

"""The real `cortexd dashboard`, in a process of its own."""

import http.client
import json
import shlex
import subprocess
from dataclasses import dataclass
from urllib.parse import urlsplit

from tests.support.machine import CORTEXD

CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    # Each window would load two pages for its address bar. This replaces Playwright's list, so the rest are its own.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,PaintHolding,"
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,OptimizationHints,AimEnabled,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,AvoidUnnecessaryBeforeUnloadCheckSync",
]


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str


class Dashboard:
    def __init__(self, machine, *args, cwd=None, env=(), command=CORTEXD):
        self.process = machine.start(
            [*command, "dashboard", "--json", *args],
            cwd=cwd,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        printed = "".join(self.process.stdout.readline() for _ in range(3))
        assert printed, self.process.stderr.read()
        self.url = json.loads(printed)["url"]
        self.port, self.token = urlsplit(self.url).port, self.url.partition("=")[2]
        welcome = self.request(f"/?token={self.token}")
        self.root, self.cookie = welcome.headers["Location"], welcome.headers["Set-Cookie"].partition(";")[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            outcome = self.stop()
            assert outcome == (0, ""), outcome[1]

    def stop(self):
        """The exit code, and what it wrote to standard error."""
        self.process.terminate()
        try:
            errors = self.process.communicate(timeout=20)[1]
        finally:
            self.process.kill()
        return self.process.returncode, errors

    def request(self, target, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, target, headers=headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, view, method="GET", **headers):
        return self.request(self.root + view, method, Cookie=self.cookie, **headers)

    def address(self, view):
        return f"http://127.0.0.1:{self.port}{self.root}{view}"


def go(page, *names):
    for name in names:
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()
    return page.locator("main")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def run_as_shown(machine, code, typed=""):
    """Pastes a command from the page into a shell."""
    script = f'cortexd() {{ {shlex.join(map(str, CORTEXD))} "$@"; }}\n{code.inner_text()}'
    with machine.start(["sh", "-c", script], fresh=True, stdin=subprocess.PIPE, text=True) as shell:
        shell.communicate(typed, timeout=60)
    assert shell.returncode == 0

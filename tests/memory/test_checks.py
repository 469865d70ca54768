import pytest

from cortexd.memory.checks import judge
from cortexd.memory.claims import PortClaim, RemoteClaim, SettingClaim, VersionClaim
from cortexd.probes.known_programs import printed_version, satisfies
from cortexd.probes.observations import Executable, FileText, Installation, Listener, Listeners, Repository


@pytest.mark.parametrize(
    ("wanted", "holds"),
    [
        *((wanted, True) for wanted in ("3", "3.11", "3.11.7", "3.x", "3.9+", ">=3.11", "<4", "^3.2", "3.9-3.11")),
        *((wanted, False) for wanted in ("3.1", "3.11.70", "3.12+", "<3.11", ">3.11.7", "~3.10.2", "3.8-3.10")),
    ],
)
def test_a_version_is_a_prefix_or_a_range(wanted, holds):
    assert satisfies("3.11.7", wanted) is holds


def test_java_8_is_java_1_8():
    assert satisfies("1.8.0", "8", "java")
    assert not satisfies("1.8.0", "8", "go")


@pytest.mark.parametrize(
    ("output", "version"),
    [
        ("go version go1.22.1 linux/amd64", "1.22.1"),
        ('Picked up JAVA_TOOL_OPTIONS: -Xmx1.5g\nopenjdk version "21" 2023-09-19', "21"),
        ("mysql  Ver 15.1 Distrib 10.11.6-MariaDB", "10.11.6"),
        ("eza - a replacement for ls\nv0.18.2 [+git]", "0.18.2"),
        ("ffmpeg version N-112345-gabc Copyright (c) 2000-2023\nbuilt with gcc 12.2.0", None),
    ],
)
def test_a_program_s_own_version_is_read_from_its_output(output, version):
    assert printed_version(output) == version


@pytest.mark.parametrize(
    ("live", "written", "correction"),
    [("22.3.0", "18", "22"), ("22.3.0", "18.x", "22.x"), ("22.3.0", "24+", None), ("22.3.0", "24", None)],
)
def test_only_an_upgrade_is_a_correction_and_it_is_as_precise_as_the_old_version(live, written, correction):
    seen = Installation((Executable("node", "/bin/node", live),))

    assert judge(VersionClaim("node", written), seen).correction == correction


@pytest.mark.parametrize(
    ("process", "status"),
    [("redis-server", "confirmed"), ("docker-proxy", "confirmed"), ("", "confirmed"), ("postgres", "contradicted")],
)
def test_only_another_dedicated_server_on_a_port_contradicts_the_one_named(process, status):
    assert judge(PortClaim(6379, service="redis"), Listeners((Listener(6379, process),))).status == status


def test_another_server_of_the_same_name_is_not_taken_for_the_one_that_stopped():
    check = judge(PortClaim(6379, service="redis"), Listeners((Listener(6380, "redis-server"),)))

    assert (check.observed, check.correction) == ("nothing is listening on 6379", None)


@pytest.mark.parametrize(
    ("name", "text", "value", "status"),
    [
        ("a.yaml", "run:\n  level: 3.10\n", "3.10", "confirmed"),
        ("a.yaml", "level: off\n", "false", "confirmed"),
        ("a.json", '{\n  // why\n  "level": "high",\n}', "high", "confirmed"),
        ("a.toml", "level = ['low', 'high']\n", "high", "confirmed"),
        ("tmux.conf", "set -g level 5\n", "5", "confirmed"),
        (".env", "LEVEL=low\nLEVEL=high\n", "low", "contradicted"),
        ("a.ini", "; level = high\n", "high", "contradicted"),
        ("a.yaml", "level: gpt-4o\n", "gpt-4", "contradicted"),
        ("a.sh", "LEVEL=$DEFAULT\n", "high", "unchecked"),
        ("a.ini", "level = 300\n", "5", "unchecked"),
        ("a.xml", "<level>low</level>\n", "high", "unchecked"),
    ],
)
def test_a_setting_is_compared_as_its_format_means_it(name, text, value, status):
    assert judge(SettingClaim(f"~/{name}", "level", value), FileText(text)).status == status


def test_yaml_that_expands_without_end_is_cut_short():
    lines = ["a0: &a0 []", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)), "level: low"]

    assert judge(SettingClaim("~/a.yaml", "level", "high"), FileText("\n".join(lines))).status == "unchecked"


@pytest.mark.parametrize("url", ["git@github.com:Acme/shop.git", "ssh://github.com:22/acme/shop", "work:acme/shop"])
def test_a_remote_is_the_same_over_ssh_https_or_an_alias(url):
    seen = Repository("main", frozenset(), (("origin", url),))

    assert judge(RemoteClaim("~/shop", "https://github.com/acme/shop"), seen).status == "confirmed"

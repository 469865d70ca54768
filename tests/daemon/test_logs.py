import json
import os
import pty
import shutil
import socket
import subprocess
import time

from cortexd.daemon import logs
from tests.support.machine import eventually
from tests.support.programs import program

KEY = "sk-" + "a1B2" * 8
FORGERY = "s\nCORTEXD_EVENT=forged\n\x1b[2J"


def route(daemon):
    return daemon.ask("/v1/route", text=f"Debug the login with {KEY}", platform="discord", session_id=FORGERY)


def test_journalctl_reads_the_records_and_filters_them_by_field(machine, unstarted):
    convert, journalctl = program("systemd-journal-remote"), program("journalctl")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as journald:
        journald.bind(str(machine.root / "journal.sock"))
        journald.settimeout(30)
        unstarted.log.touch()
        stream = unstarted.log.stat()
        env = {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}", "CORTEXD_JOURNAL_SOCKET": journald.getsockname()}
        decision = route(unstarted.start(env=env))
        unstarted.stop()
        datagrams = []
        while not datagrams or b"CORTEXD_EVENT=stopped" not in datagrams[-1]:
            datagrams.append(journald.recv(2**20))

    header = f"__REALTIME_TIMESTAMP={time.time_ns() // 1_000}\n__MONOTONIC_TIMESTAMP=1\n_BOOT_ID={'1' * 32}\n".encode()
    journal = machine.root / "test.journal"
    subprocess.run([convert, "-o", journal, "-"], input=b"".join(header + one + b"\n" for one in datagrams), check=True)

    def entries(*matches):
        command = [journalctl, "--file", journal, "-t", "cortexd", "-o", "json", *matches]
        return [json.loads(line) for line in subprocess.check_output(command).splitlines()]

    [entry] = entries("CORTEXD_EVENT=route", f"CORTEXD_EFFORT={decision['effort']}")
    assert (entry["CORTEXD_ID"], entry["PRIORITY"], entry["CORTEXD_CONFIG_REVISION"]) == (decision["id"], "6", "1")
    assert f"effort={decision['effort']}" in entry["MESSAGE"]
    assert entries("CORTEXD_EVENT=forged") == []
    assert (KEY.encode() in b"".join(datagrams), unstarted.log.read_text()) == (False, "")


def test_an_inherited_journal_stream_does_not_count_and_each_event_is_one_json_line(unstarted):
    decision = route(unstarted.start(env={"JOURNAL_STREAM": "8:12345"}))

    [entry] = eventually(lambda: unstarted.logged("route"))

    assert (entry["id"], entry["level"], entry["timestamp"][-6:]) == (decision["id"], "info", "+00:00")
    assert KEY not in unstarted.log.read_text()


def test_a_terminal_gets_readable_lines_that_cannot_act_on_it(unstarted):
    screen, terminal = pty.openpty()
    route(unstarted.start(stderr=terminal, env={"NO_COLOR": "1"}))
    shown = b""
    while b"effort=" not in shown or not shown.endswith(b"\n"):
        shown += os.read(screen, 4_096)
    unstarted.stop()
    os.close(screen)
    os.close(terminal)

    assert (b"is listening on" in shown, b"\x1b" in shown, shown.count(b"\n")) == (True, False, 2)


def test_log_level_quietens_the_log_but_not_the_record(machine, unstarted):
    machine.save_config("log_level: Warning")
    route(unstarted.start())
    recorded = unstarted.ask("/v1/log", event="route")["events"]
    unstarted.stop()

    assert (len(recorded), unstarted.log.read_text()) == (1, "")


def test_a_log_file_is_rotated(machine, unstarted):
    log = machine.home / "logs/cortexd.log"
    log.parent.mkdir()
    for name in ("cortexd.log", "cortexd.log.1", "cortexd.log.2"):
        log.with_name(name).write_bytes(b"x" * logs.MAX_FILE_BYTES)

    unstarted.start("--log-file", log).stop()

    assert [json.loads(line)["event"] for line in log.read_text().splitlines()] == ["started", "stopped"]
    assert len(list(log.parent.iterdir())) == logs.FILES_KEPT


def test_a_log_file_is_private_and_is_made_again_when_deleted(machine, unstarted):
    log = machine.home / "logs/cortexd.log"
    daemon = unstarted.start("--log-file", log, umask=0o022)
    eventually(log.read_text)

    shutil.rmtree(log.parent)
    daemon.stop()

    assert (json.loads(log.read_text())["event"], log.stat().st_mode & 0o777) == ("stopped", 0o600)

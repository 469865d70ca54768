"""Runs some Python once, and then forks a copy of itself for each process that `processes.py` asks for.

Standard library only, because it runs in Hermes's interpreter too. Its standard input is a socket, and each byte on it
comes with four descriptors: a channel, and the new process's standard streams. The channel brings one line of JSON,
`[arguments, cwd, environment]`, and takes back two lines: the process's id, and later its return code.
"""

import atexit
import contextlib
import gc
import json
import os
import runpy
import select
import signal
import socket
import sqlite3
import sys
import threading


def serve():
    """Returns only in a new process, with that process's descriptors."""
    channels = {}
    exits, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.set_wakeup_fd(wakeup.fileno())
    with socket.socket(fileno=os.dup(0)) as tests, exits, wakeup:
        while True:
            if exits in select.select([tests, exits], [], [])[0]:
                exits.recv(1_024)
                report_exits(channels)
                continue
            descriptors = socket.recv_fds(tests, 1, 4)[1]
            if not descriptors:
                end(channels)
            pid = os.fork()
            if pid == 0:
                signal.set_wakeup_fd(-1)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                for channel in channels.values():
                    os.close(channel)
                return descriptors
            channels[pid] = descriptors[0]
            tell(channels[pid], pid)
            for stream in descriptors[1:]:
                os.close(stream)


def report_exits(channels):
    for pid in list(channels):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            tell(channels[pid], os.waitstatus_to_exitcode(status))
            os.close(channels.pop(pid))


def tell(channel, number):
    with contextlib.suppress(ConnectionError):  # The test has lost interest.
        os.write(channel, b"%d\n" % number)


def end(channels):
    """The tests are over, and nothing that they started may outlive them."""
    for pid in channels:
        os.kill(pid, signal.SIGKILL)
    os._exit(0)


def take_streams(descriptors):
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.dup2(descriptors[number], number)
        os.close(descriptors[number])
        old, mode, buffering = getattr(sys, name), "w" if number else "r", 1 if name == "stderr" else -1
        # Opened again, because a stream remembers whether it is a terminal and whether it can seek.
        new = os.fdopen(number, mode, buffering, old.encoding, errors=old.errors, newline="\n", closefd=False)
        setattr(sys, name, new)
        setattr(sys, f"__{name}__", new)


def run(channel, *streams):
    """As `python -m MODULE`, `python -c CODE` or `python -P SCRIPT` would."""
    with os.fdopen(channel, "rb") as order:
        (flag, target, *arguments), cwd, environment = json.loads(order.readline())
    take_streams(streams)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = [flag, *arguments]
    if flag == "-m":
        runpy.run_module(target, run_name="__main__", alter_sys=True)
    elif flag == "-c":
        exec(target, {"__name__": "__main__"})
    else:
        runpy.run_path(target, run_name="__main__")


def leave(code):
    """Without taking the modules apart, which is most of what a fork would cost. That would close the databases."""
    for database in [one for one in gc.get_objects() if isinstance(one, sqlite3.Connection)]:
        with contextlib.suppress(sqlite3.Error):
            database.close()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def main():
    codes = []
    atexit.register(lambda: codes and leave(*codes))  # It runs last, when threads and other handlers have finished.
    exec(sys.argv[1], {})
    assert threading.active_count() == 1, "a thread would be missing from each fork"
    gc.freeze()  # Or each process's first collection would copy every page.
    try:
        run(*serve())
    except SystemExit as exiting:
        if isinstance(exiting.code, int):
            codes.append(exiting.code)
        raise


if __name__ == "__main__":
    main()

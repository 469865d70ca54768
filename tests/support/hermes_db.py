"""Session history as real Hermes writes it."""

import json
import subprocess

_WRITER = """
import json, sys
from pathlib import Path
from hermes_state import SessionDB

db = SessionDB(Path(sys.argv[1]))
for line in sys.stdin:
    method, arguments = json.loads(line)
    getattr(db, method)(**arguments)
    print(flush=True)
db.close()
"""


class HermesDatabase:
    """Holds Hermes's own connection open, as the gateway does, until the `with` block ends."""

    def __init__(self, python, home):
        home.mkdir(parents=True, exist_ok=True)
        self._process = subprocess.Popen(
            [python, "-c", _WRITER, home / "state.db"],
            env={"HOME": str(home.parent), "HERMES_HOME": str(home)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate(timeout=60)

    def call(self, method, **arguments):
        print(json.dumps([method, arguments]), file=self._process.stdin, flush=True)
        assert self._process.stdout.readline(), f"Hermes refused {method}"

    def session(self, session_id, *texts, key=None, **more):
        self.call("create_session", session_id=session_id, source="telegram" if key else "cli", session_key=key, **more)
        self.talk(session_id, *texts)

    def talk(self, session_id, *texts):
        """The user and the assistant take turns."""
        for turn, text in enumerate(texts):
            self.call("append_message", session_id=session_id, role=("user", "assistant")[turn % 2], content=text)

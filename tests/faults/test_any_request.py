"""Schemathesis makes requests from the daemon's own OpenAPI document."""

import json
import re
import socket
import zlib

import pytest
import requests
import schemathesis
import urllib3
from hypothesis import Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from tests.faults.length import times
from tests.support.machine import write

PATH_FIELDS = {"cwd", "home", "path", "wiki", "sources", "skills", "search_path", "workdir", "file_path"}
LEADS_ELSEWHERE = re.compile(r"[/\\~$:]|\.\.|classif|semantic", re.IGNORECASE)
CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


def confined(value, places, field=None):
    """With every path one of `places`, and no other text that could name a place, a URL or the classifier."""
    if isinstance(value, dict):
        return {key: confined(item, places, key) for key, item in value.items()}
    if isinstance(value, list):
        return [confined(item, places, field) for item in value]
    if not isinstance(value, str) or (re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.+Z-]+", value) and field == "at"):
        return value
    if field in PATH_FIELDS:
        chosen = places[zlib.crc32(value.encode(errors="replace")) % len(places)]
        return chosen.format(LEADS_ELSEWHERE.sub("_", value))
    return LEADS_ELSEWHERE.sub("_", value)


def session_on(path):
    class Connection(urllib3.connection.HTTPConnection):
        def _new_conn(self):
            connection = socket.socket(socket.AF_UNIX)
            connection.connect(str(path))
            return connection

    class Pool(urllib3.HTTPConnectionPool):
        ConnectionCls = Connection

    session = requests.Session()
    session.trust_env = False
    session.get_adapter("http://").poolmanager.pool_classes_by_scheme = {"http": Pool}
    return session


@pytest.mark.parametrize("escape", ["/etc", "../..", "~", "$HOME", "a:/usr/bin", "http://host", "Classifier on"])
def test_no_generated_text_leads_out_of_the_folder(escape):
    body = confined({"args": escape, "sources": [escape], "nested": {"path": escape}}, ["/in/{}"])

    assert not LEADS_ELSEWHERE.search(json.dumps(body).replace("/in/", "").replace('":', ""))


def test_no_request_gets_a_server_error_or_an_undocumented_reply(machine, unstarted):
    project = machine.folder({"AGENTS.md": "Run `make all`.", "a.md": "# A\n\nSee [[b]].", "sub/AGENTS.md": "Sub."})
    write(machine.hermes_home / "memories/MEMORY.md", "Notes are in ~/notes.")
    write(machine.hermes_home / "skills/a/SKILL.md", "---\nname: a\ndescription: A.\n---\nA.")
    write(machine.home / "wiki/a.md", "# A")
    places = [*map(str, [project] * 3), str(machine.hermes_home), f"{project}/a.md", f"{machine.folder()}/{{}}"]
    daemon = unstarted.start(env={"PATH": str(machine.folder())})
    schema = schemathesis.openapi.from_dict(daemon.get("/v1/openapi.json")).exclude(path="/v1/events")
    operations, failures = [result.ok() for result in schema.get_all_operations()], {}

    def attempt(operation, mode, session):
        @settings(max_examples=times(5, soak=60), phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode))
        def holds(case):
            case.body = confined(case.body, places)
            response = case.call(base_url="http://cortexd.invalid", session=session, timeout=60)
            try:
                case.validate_response(response, checks=CHECKS)
            except BaseExceptionGroup:
                failures.setdefault(operation.label, (case.body, response.status_code, response.text[:500]))

        holds()

    with session_on(machine.socket) as session:
        for operation in operations:
            attempt(operation, schemathesis.GenerationMode.POSITIVE, session)
            if operation.method == "post":
                attempt(operation, schemathesis.GenerationMode.NEGATIVE, session)

    assert len(operations) > 25
    assert not failures, (failures, daemon.logged("fault"))

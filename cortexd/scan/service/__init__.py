"""The scan route, trusting and revoking files, and scanning the skills that Hermes loads itself."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cortexd.core.config import Revision
from cortexd.core.dispatch import Call, PathText, Request, Shared, absolute_path, operation
from cortexd.core.files import read_text
from cortexd.core.freshness import Disk
from cortexd.core.health import Concern
from cortexd.core.precomputed import Precomputed
from cortexd.errors import BadInputError, UnreadableError
from cortexd.hosts.hermes.skill_format import SKILL_FILE
from cortexd.hosts.hermes.skills import search_for_skills, skill_roots
from cortexd.scan import store
from cortexd.scan.patterns import drop_surplus_patterns
from cortexd.scan.service.verdicts import ScanningService, Verdicts, announce_verdict, evidence, scanner_for
from cortexd.scan.store import Grant
from cortexd.scan.verdict import Finding, Scan, Verdict
from cortexd.text.digest import digest
from cortexd.text.paths import path_text

_SHORTEST_DIGEST = 6

_Flagged = dict[Path, tuple[Verdict, tuple[Finding, ...]]]


class ScanRequest(Request, frozen=True):
    text: str | None = None
    """Give this or `path`."""
    path: PathText | None = None


class ScanService(ScanningService):
    def __init__(self, shared: Shared, verdicts: Verdicts) -> None:
        super().__init__(shared, verdicts)
        self._skills = Precomputed(self._flagged_skills, self._announce_skills, shared.rewatch)

    @operation("/v1/scan")
    def scan(self, request: ScanRequest, call: Call) -> Scan:
        """The verdict on a text or a file, and what of it may be loaded."""
        scan = self.verdicts.scan(_text_of(request), call.revision)
        self.shared.journal.decision(
            "scan",
            f"{request.path or 'text'}: {scan.verdict}",
            call.revision.number,
            path=request.path,
            verdict=scan.verdict,
            findings=evidence(scan.findings),
        )
        return scan

    # Trust has no route, since anyone who can talk to the agent could call one.

    def trust(self, text: str, path: Path) -> Grant:
        """Takes the text that the user was shown, since the file may have changed while they read."""
        grant = Grant(digest(text), path_text(path), datetime.now(UTC).replace(microsecond=0))
        store.add(self.shared.store, grant)
        self.shared.journal.record("trust", f"{grant.path} is trusted as it is now", path=path, digest=grant.digest)
        return grant

    def grants(self) -> list[Grant]:
        return store.grants(self.shared.store)

    def trusted(self) -> list[tuple[Grant, bool]]:
        """Each grant, and whether its file still has that content."""
        return [(grant, _digest_of(Path(grant.path)) == grant.digest) for grant in self.grants()]

    def revoke(self, path: Path, digest_start: str) -> list[Grant]:
        """Revoke grants for `path`, for its current content, and for digests that begin with `digest_start`."""
        content = _digest_of(path)
        revoked = [
            grant
            for grant in self.grants()
            if grant.path == path_text(path)
            or grant.digest == content
            or (len(digest_start) >= _SHORTEST_DIGEST and grant.digest.startswith(digest_start))
        ]
        for grant in revoked:
            store.remove(self.shared.store, grant.digest)
            self.shared.journal.record(
                "trust", f"{grant.path} is no longer trusted", path=grant.path, digest=grant.digest
            )
        return revoked

    def warm_up(self, call: Call) -> None:
        scanner_for(call.revision).warm_up()

    def refresh(self, call: Call, changed: set[Path] | None) -> None:
        self._skills.refresh(call.revision, changed, pinned={call.home})
        if changed is None:
            drop_surplus_patterns()

    def _flagged_skills(self, home: Path, revision: Revision, disk: Disk) -> _Flagged:
        flagged: _Flagged = {}
        folders, stop = search_for_skills(disk.dependencies.observe(skill_roots, home), disk)
        self.shared.health.report(Concern.SKILLS_UNSEARCHED, stop.reason if stop else None)
        for folder in folders:
            with suppress(UnreadableError):
                scan = self.verdicts.scan(disk.read(folder / SKILL_FILE).text, revision, disk.dependencies)
                if scan.verdict is not Verdict.CLEAN:
                    flagged[folder / SKILL_FILE] = (scan.verdict, scan.findings)
        return flagged

    def _announce_skills(self, _: Path, before: _Flagged | None, after: _Flagged) -> None:
        before, clean = before or {}, (Verdict.CLEAN, ())
        for path in sorted(before.keys() | after.keys()):
            previous, (verdict, findings) = before.get(path, clean)[0], after.get(path, clean)
            message = f"the verdict on the skill {path} is now {verdict}; Hermes loads it whole either way"
            announce_verdict(self.shared.journal, message, path, previous, verdict, findings)


def _digest_of(path: Path) -> str | None:
    try:
        return digest(read_text(path).text)
    except UnreadableError:
        return None


def _text_of(request: ScanRequest) -> str:
    if request.text is not None and request.path is None:
        return request.text
    if request.text is not None or request.path is None:
        raise BadInputError('give exactly one of "text" and "path"')
    path = absolute_path(request.path, "path")
    try:
        return read_text(path).text
    except UnreadableError as error:
        raise BadInputError(f'the path "{path}" was not scanned: {error}') from error

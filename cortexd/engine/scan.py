"""The scan route."""

from cortexd.engine.feature import Call, Feature, PathText, Request, absolute_path, operation
from cortexd.errors import BadInputError, UnreadableError
from cortexd.scan import Scan
from cortexd.system.files import read_text


class ScanRequest(Request, frozen=True):
    text: str | None = None
    path: PathText | None = None


class ScanFeature(Feature):
    @operation("/v1/scan")
    def scan(self, request: ScanRequest, call: Call) -> Scan:
        """The verdict on a text or a file, and what of it may be loaded."""
        scan = self.shared.verdicts.scan(_text_of(request), call.revision)
        self.shared.journal.decision(
            "scan",
            f"{request.path or 'text'}: {scan.verdict}",
            call.revision.number,
            path=request.path,
            verdict=scan.verdict,
            findings=[{"rule": finding.rule, "line": finding.line} for finding in scan.findings],
        )
        return scan

    def warm_up(self, call: Call) -> None:
        call.revision.scanner.scan("")


def _text_of(request: ScanRequest) -> str:
    if request.text is not None and request.path is None:
        return request.text
    if request.text is not None or request.path is None:
        raise BadInputError('give exactly one of "text" and "path"')
    path = absolute_path(request.path, "path")
    try:
        return read_text(path).text
    except UnreadableError as error:
        raise BadInputError(f'path is "{path}", but {error}') from error

"""Writing the certain replacements of an audit into its files."""

import os

from cortexd.context.files import ContextFile
from cortexd.context.project import Project
from cortexd.core.files import read_bytes, write_atomically
from cortexd.drift.findings import DeadReference
from cortexd.drift.mending import mended
from cortexd.drift.service.audit import Audit, as_finding
from cortexd.drift.service.messages import DriftFinding
from cortexd.errors import UnreadableError
from cortexd.scan.verdict import Verdict
from cortexd.text.decoding import decode
from cortexd.text.paths import path_text


def fix(audit: Audit) -> tuple[tuple[DriftFinding, ...], tuple[str, ...]]:
    """What was replaced, and a notice for each file that had to be left alone."""
    fixed: list[DriftFinding] = []
    notices = []
    for document, dead in audit.fixable:
        if reason := _rewrite(audit.project, document, dead):
            notices.append(f"{path_text(document.path)} was not changed, because {reason}")
        else:
            fixed += [as_finding(one, document) for one in dead]
    return tuple(fixed), tuple(notices)


def _rewrite(project: Project, document: ContextFile, dead: tuple[DeadReference, ...]) -> str | None:
    """None, or why the file was not written."""
    target = project.files.resolve(document.path)
    if not target.is_relative_to(project.root):
        return "it leads outside the project"
    if document.source.notice:
        return "its encoding is a guess; save it as UTF-8"
    if document.scan.verdict is Verdict.CLEAN and document.scan.findings:
        return "it is trusted as it is now, and a change would end that"
    if not os.access(target, os.W_OK):
        return "it is read-only"
    try:
        data = read_bytes(target)
        if decode(data).text != document.source.text:
            return "it was edited during the check"
        write_atomically(target, mended(data, dead))
    except (UnreadableError, ValueError) as error:
        return str(error)
    except OSError as error:
        return f"it cannot be written: {error.strerror}"
    return None

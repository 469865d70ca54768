"""Coverage-guided fuzzing of the parsers, after `pip install atheris`:

    python -m tests.faults.fuzz SECONDS_EACH [PARSER...]

Each parser gets a temporary folder, which is kept for the sake of an input that fails.
"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

# Instrumenting is slow, and these hold no parser.
_SKIPPED = ["cortexd.scan.rules", "cortexd.core.store", "cortexd.wiki.service", "cortexd.resolve.evidence.live"]
with atheris.instrument_imports(include=["cortexd"], exclude=_SKIPPED):
    from tests.faults.parsers import PARSERS


def fuzz(name, seconds):
    """Ends the process, as libFuzzer does."""
    holds, seed = PARSERS[name]
    corpus = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    (corpus / "seed").write_text(seed, encoding="utf-8")
    holds(seed)
    options = [f"-max_total_time={seconds}", f"-artifact_prefix={corpus}/", "-timeout=20", "-rss_limit_mb=1024"]
    atheris.Setup([sys.argv[0], str(corpus), *options], lambda data: holds(data.decode(errors="replace")))
    atheris.Fuzz()


def fails(name):
    print(f"Fuzzing {name}", file=sys.stderr)
    if not (child := os.fork()):
        fuzz(name, sys.argv[1])
    return os.waitpid(child, 0)[1] != 0


if failed := list(filter(fails, sys.argv[2:] or PARSERS)):
    sys.exit(f"Failed: {', '.join(failed)}")

"""Runs in Hermes's interpreter. Each line in names some work, and each line out is the seconds that it took."""

import json
import logging
import sys
import time
from pathlib import Path

from agent.prompt_builder import build_context_files_prompt
from tools.threat_patterns import scan_for_threats

logging.disable()
for line in sys.stdin:
    work, subject = json.loads(line)
    text = Path(subject).read_text() if work == "scan" else ""
    started = time.perf_counter()
    scan_for_threats(text, scope="context") if work == "scan" else build_context_files_prompt(subject)
    print(time.perf_counter() - started, flush=True)

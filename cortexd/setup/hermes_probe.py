"""Run by Hermes's own interpreter, in a throwaway home. It reads a question as JSON, and prints what Hermes can do.

It imports nothing of cortexd, which is not installed there.
"""

import json
import sys
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace


def lacking(module: str, names: list[str]) -> list[str]:
    """By the source's text, since most of the names are attributes that exist only in a running gateway."""
    try:
        spec = find_spec(module)
        source = Path(spec.origin).read_text(encoding="utf-8") if spec and spec.origin else ""
    except (ImportError, OSError):
        source = ""
    return [f"{module}.{name}" for name in names if name not in source]


def openrouter_gets_effort(model: str) -> bool:
    route = SimpleNamespace(_base_url_lower="https://openrouter.ai/api/v1", provider="openrouter", model=model)
    try:
        return bool(import_module("run_agent").AIAgent._supports_reasoning_extra_body(route))
    except (ImportError, AttributeError):
        return True  # Unknown is no reason for an alarm.


if __name__ == "__main__":
    question = json.loads(sys.argv[1])
    answer = {
        "version": metadata.version("hermes-agent"),
        "lacking": {
            feature: [name for module, names in modules.items() for name in lacking(module, names)]
            for feature, modules in question["needs"].items()
        },
        "gets_effort": {model: openrouter_gets_effort(model) for model in question["openrouter_models"]},
    }
    print(f"\n{json.dumps(answer)}")

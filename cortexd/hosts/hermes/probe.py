"""A script for Hermes's own interpreter, in a throwaway home: does OpenRouter receive each model's effort?

It imports nothing of cortexd, which is not installed there.
"""

import json
import sys
from importlib import import_module
from types import SimpleNamespace


def openrouter_gets_effort(model: str) -> bool:
    route = SimpleNamespace(_base_url_lower="https://openrouter.ai/api/v1", provider="openrouter", model=model)
    try:
        return bool(import_module("run_agent").AIAgent._supports_reasoning_extra_body(route))
    except (ImportError, AttributeError):
        return True  # If it cannot be determined, do not warn.


if __name__ == "__main__":
    answer = {model: openrouter_gets_effort(model) for model in json.loads(sys.argv[1])}
    print(f"\n{json.dumps(answer)}")

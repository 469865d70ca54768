"""A model provider on loopback, the only mock in the tests. It records requests and answers from a script."""

import itertools
import json
import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4


@dataclass
class ToolCall:
    name: str
    arguments: dict
    id: str = ""


class ProviderRequest:
    """One request, read the same way whatever its shape."""

    def __init__(self, body):
        self.body = body
        self.items = body.get("input") or body["messages"]

    @property
    def system(self):
        return _text(self.body.get("instructions") or self.body.get("system") or self.items[0]["content"])

    @property
    def effort(self):
        nested = self.body.get("reasoning") or self.body.get("output_config") or {}
        return self.body.get("reasoning_effort") or nested.get("effort")

    @property
    def user_messages(self):
        return [text for item in self.items if item.get("role") == "user" and (text := _text(item["content"]))]

    @property
    def tool_results(self):
        blocks = [block for item in self.items if isinstance(item.get("content"), list) for block in item["content"]]
        results = (one for one in (*self.items, *blocks) if {"tool_call_id", "tool_use_id", "output"} & one.keys())
        return [_text(one.get("output") or one["content"]) for one in results]


class PromptCache:
    """One for each effort, as Claude and GPT models have. A token is four characters."""

    def __init__(self):
        self.calls = []
        self._prompts = defaultdict(list)

    def use(self, request, answer):
        """The call's usage. What it shares with the start of an earlier prompt at its effort is read."""
        parts = [request.body.get("tools"), request.system, *request.items]
        prompt = "".join(map(_flat, parts))
        read = max((_shared_length(prompt, earlier) for earlier in self._prompts[request.effort]), default=0)
        self._prompts[request.effort].append(prompt)
        tokens = {"prompt_tokens": len(prompt) // 4, "cache_read_tokens": read // 4}
        self.calls.append(tokens | {"output_tokens": len(str(answer)) // 4})
        return self.calls[-1]

    def totals(self, reports_writes):
        sums = {name: sum(call[name] for call in self.calls) for name in self.calls[0]}
        written = sums["prompt_tokens"] - sums["cache_read_tokens"] if reports_writes else 0
        return {"calls": len(self.calls), "cache_write_tokens": written, **sums}


class Provider:
    def __init__(self):
        self.requests = []
        self.script = deque()
        """The next answers: a text, a `ToolCall`, or a function that returns one."""
        self._cache = None
        self._ids = itertools.count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def keep_a_cache(self):
        """From now on, the Anthropic and Responses shapes report usage."""
        self._cache = PromptCache()
        return self._cache

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body):
        """The answer and its usage."""
        self.requests.append(request := ProviderRequest(body))
        answer = self.script.popleft() if self.script else "Done."
        answer = answer() if callable(answer) else answer
        if isinstance(answer, ToolCall):
            answer.id = f"call_{next(self._ids)}"
        return answer, self._cache and self._cache.use(request, answer)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stream = _STREAMS.get(self.path.partition("?")[0].rsplit("/", 1)[-1])
        if not stream:
            self.send_error(404)
            return
        if not body.get("stream"):  # Hermes wants a summary for compression.
            summary = {
                "choices": [{"message": {"role": "assistant", "content": "They talked."}, "finish_reason": "stop"}]
            }
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n{json.dumps(summary)}".encode())
            return
        events = stream(*self.server.provider.answer(body))
        lines = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        payload = "".join(f"{line}data: {json.dumps(event)}\n\n" for line, event in zip(lines, events, strict=True))
        self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n{payload}".encode())

    def log_message(self, *_):
        pass


def _chat_completions(answer, _used):
    if isinstance(answer, str):
        choice = {"delta": {"role": "assistant", "content": answer}, "finish_reason": "stop"}
    else:
        function = {"name": answer.name, "arguments": json.dumps(answer.arguments)}
        calls = [{"index": 0, "id": answer.id, "type": "function", "function": function}]
        choice = {"delta": {"role": "assistant", "tool_calls": calls}, "finish_reason": "tool_calls"}
    return [{"id": "c", "object": "chat.completion.chunk", "model": "m", "choices": [{"index": 0, **choice}]}]


def _responses(answer, used):
    if isinstance(answer, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    else:
        item = {
            "type": "function_call",
            "call_id": answer.id,
            "name": answer.name,
            "arguments": json.dumps(answer.arguments),
        }
    item["status"] = "completed"
    usage = used and {
        "input_tokens": used["prompt_tokens"],
        "input_tokens_details": {"cached_tokens": used["cache_read_tokens"]},
        "output_tokens": used["output_tokens"],
    }
    return [
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {
            "type": "response.completed",
            "response": {"id": "r", "status": "completed", "output": [item], "usage": usage},
        },
    ]


def _anthropic_messages(answer, used):
    if isinstance(answer, str):
        block, delta, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    else:
        block, reason = {"type": "tool_use", "id": answer.id, "name": answer.name, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}
    usage = {"input_tokens": 10, "output_tokens": 10}
    if used:
        usage = {
            "input_tokens": 0,
            "cache_read_input_tokens": used["cache_read_tokens"],
            "cache_creation_input_tokens": used["prompt_tokens"] - used["cache_read_tokens"],
            "output_tokens": used["output_tokens"],
        }
    return [
        {
            "type": "message_start",
            "message": {"id": f"msg_{uuid4().hex}", "role": "assistant", "content": [], "usage": usage},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


_MARKS = ("cache_control", "type")
_STREAMS = {"completions": _chat_completions, "responses": _responses, "messages": _anthropic_messages}


def _shared_length(one, other):
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _flat(value):
    """Its text, without the marks for the cache, which move from call to call and turn a text into a block."""
    if isinstance(value, dict):
        return "".join(
            f"{'' if key == 'text' else key}{_flat(item)}" for key, item in value.items() if key not in _MARKS
        )
    return "".join(map(_flat, value)) if isinstance(value, list) else str(value)


def _text(content):
    return content if isinstance(content, str) else "\n".join(block["text"] for block in content if "text" in block)

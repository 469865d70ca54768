"""`/metrics`. Labels come from fixed sets, never from users' text, except a bounded number of models' names."""

from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from cortexd.core.journal import Event
from cortexd.engine import Engine

MAX_MODELS = 20
CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        requests = Counter("cortexd_requests", "Requests answered", ["route", "status"], registry=registry)
        seconds = Histogram("cortexd_request_seconds", "Time to answer", ["route"], buckets=_BUCKETS, registry=registry)
        events = Counter("cortexd_events", "Journal events", ["event"], registry=registry)
        efforts = Counter("cortexd_routed", "Messages routed", ["effort"], registry=registry)
        # Every request counts in these, and looking up labels takes longer than counting.
        self._requests, self._seconds = cache(requests.labels), cache(seconds.labels)
        self._events, self._efforts = cache(events.labels), cache(efforts.labels)
        self._models: set[str] = set()
        self._calls, self._tokens = (
            Counter("cortexd_model_calls", "Model calls reported", ["model", "effort"], registry=registry),
            Counter("cortexd_tokens", "Tokens, as providers reported", ["model", "effort", "kind"], registry=registry),
        )
        self._misses = Counter("cortexd_estimated_cache_misses", "By likely cause", ["cause"], registry=registry)
        self._missed_tokens = Counter(
            "cortexd_estimated_missed_tokens", "Tokens re-read after a cache miss", ["cause"], registry=registry
        )
        self._spared_tokens = Counter(
            "cortexd_estimated_spared_tokens", "Tokens not re-read, since the effort was kept", registry=registry
        )
        self._part_tokens = Counter(
            "cortexd_estimated_part_tokens", "Input tokens by part of the request", ["part"], registry=registry
        )
        self._revision = Gauge("cortexd_config_revision", "The config revision in use", registry=registry)
        self._warnings = Gauge("cortexd_warnings", "Health warnings now raised", registry=registry)

    def listen(self, event: Event) -> None:
        self._events(event.event).inc()
        if event.event == "route" and (effort := event.fields.get("effort")):
            self._efforts(effort).inc()
        elif event.event == "usage":
            self._count_call(event.fields)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._seconds(route).observe(seconds)

    def render(self, engine: Engine) -> bytes:
        self._revision.set(engine.shared.revisions.latest.number)
        self._warnings.set(len(engine.shared.health.warnings()))
        return generate_latest(self._registry)

    def _count_call(self, call: dict[str, Any]) -> None:
        if len(self._models) < MAX_MODELS:
            self._models.add(call["model"])
        labels = (call["model"] if call["model"] in self._models else "other", call["effort"])
        self._calls.labels(*labels).inc()
        for kind in ("prompt", "cache_read", "cache_write", "output"):
            self._tokens.labels(*labels, kind).inc(call[f"{kind}_tokens"])
        if cause := call.get("miss"):
            self._misses.labels(cause).inc()
            self._missed_tokens.labels(cause).inc(call["missed_tokens"])
        self._spared_tokens.inc(call["spared_tokens"])
        for part in ("context", "memory", "notes"):
            self._part_tokens.labels(part).inc(call["parts"][f"{part}_tokens"])

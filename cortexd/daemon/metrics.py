"""`/metrics`. Labels come from fixed sets, never from users' text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from cortexd.core.journal import Event
from cortexd.engine import Engine

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self) -> None:
        registry = self._registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("cortexd_requests", "Requests answered", ["route", "status"], registry=registry)
        self._seconds = Histogram(
            "cortexd_request_seconds", "Time to answer", ["route"], buckets=_BUCKETS, registry=registry
        )
        self._events = Counter("cortexd_events", "Journal events", ["event"], registry=registry)
        self._efforts = Counter("cortexd_routed", "Messages routed", ["effort"], registry=registry)
        self._revision = Gauge("cortexd_config_revision", "The config revision in use", registry=registry)
        self._warnings = Gauge("cortexd_warnings", "Health warnings now raised", registry=registry)

    def listen(self, event: Event) -> None:
        self._events.labels(event.event).inc()
        if event.event == "route" and (effort := event.fields.get("effort")):
            self._efforts.labels(effort).inc()

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def render(self, engine: Engine) -> bytes:
        self._revision.set(engine.shared.revisions.latest.number)
        self._warnings.set(len(engine.shared.health.warnings()))
        return generate_latest(self._registry)

"""A chat-completions endpoint on loopback that does as the test says."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode()


def verdict(effort, confidence=0.95, **more):
    return json.dumps({"effort": effort, "confidence": confidence, **more})


class ClassifierServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1/chat/completions"
        self.requests = []
        self.released = threading.Event()
        self.says(verdict("xhigh"))
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def says(self, content):
        self.replies(200, completion(content))

    def replies(self, status, body, **headers):
        def respond(handler):
            handler.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                handler.send_header(name, value)
            handler.end_headers()
            handler.wfile.write(body)

        self.respond = respond

    def hangs_until_released(self):
        answer = self.respond
        self.respond = lambda handler: self.released.wait() and answer(handler)

    def trickles(self):
        def respond(handler):
            handler.send_response(200)
            handler.end_headers()
            while not self.released.wait(0.02):
                handler.wfile.write(b" ")

        self.respond = respond

    @property
    def context(self):
        """What the last request told it about the conversation."""
        return json.loads(self.requests[-1]["body"]["messages"][1]["content"])

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.requests.append({"key": self.headers["Authorization"], "body": json.loads(body or "null")})
        with suppress(ConnectionError):
            self.server.respond(self)

    def log_message(self, *_):
        pass

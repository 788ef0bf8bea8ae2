"""A chat-completions server on loopback that gives prepared replies."""

import json
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from support import serving


def call(name, **arguments):
    return name, json.dumps(arguments)


@contextmanager
def scripted(*script):
    """Gives the base URL and the requests so far. The last entry of the script is repeated.

    An entry is a text, a list of calls, or a dict of `status`, `headers`, `body`, `stall`, `text`,
    `calls` and `finish`.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(
                request | {"key": self.headers["Authorization"], "at": time.monotonic()}
            )
            entry = script[min(len(requests), len(script)) - 1]
            if not isinstance(entry, dict):
                entry = {"text" if isinstance(entry, str) else "calls": entry}
            if "stall" in entry:
                time.sleep(entry["stall"])
                return
            body = entry.get("body", json.dumps(_completion(entry, len(requests)))).encode()
            self.send_response(entry.get("status", 200))
            headers = {"Content-Type": "application/json", "Content-Length": len(body)}
            for name, value in (headers | entry.get("headers", {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    with serving(Handler) as url:
        yield f"{url}/v1", requests


def _completion(entry, number):
    calls = [
        {"id": f"c{number}_{n}", "type": "function", "function": {"name": name, "arguments": text}}
        for n, (name, text) in enumerate(entry.get("calls", []))
    ]
    message = {"role": "assistant", "content": entry.get("text"), "tool_calls": calls or None}
    finish = entry.get("finish", "tool_calls" if calls else "stop")
    return {
        "id": "x",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
    }

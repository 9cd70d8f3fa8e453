"""A chat model on loopback, in OpenAI's protocol. It repeats what it is told."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HEAD = {"id": "chat-1", "created": 0, "model": "mock"}


def in_threes(text):
    return [text[at : at + 3] for at in range(0, len(text), 3)]


def answer_to(request):
    """With tools, it calls the first with the last message."""
    said = request["messages"][-1]["content"]
    if not request.get("tools"):
        return {"role": "assistant", "content": f"You said: {said}"}
    function = {"name": request["tools"][0]["function"]["name"]}
    function["arguments"] = json.dumps({"said": said})
    call = {"id": "call-1", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def deltas_of(message):
    yield {"role": "assistant"}
    yield from ({"content": part} for part in in_threes(message["content"] or ""))
    for call in message.get("tool_calls", []):
        first = call | {"index": 0, "function": call["function"] | {"arguments": ""}}
        yield {"tool_calls": [first]}
        for part in in_threes(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": 0, "function": {"arguments": part}}]}


def events_of(message):
    choices = [{"delta": delta, "finish_reason": None} for delta in deltas_of(message)]
    for choice in [*choices, {"delta": {}, "finish_reason": "stop"}]:
        chunk = HEAD | {"object": "chat.completion.chunk", "choices": [choice | {"index": 0}]}
        yield f"data: {json.dumps(chunk)}\n\n"
    yield "data: [DONE]\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        message = answer_to(request)
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        whole = json.dumps(HEAD | {"object": "chat.completion", "choices": [choice]})
        streams = request.get("stream")
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        for part in events_of(message) if streams else [whole]:
            self.wfile.write(part.encode())

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []

    @property
    def seen(self):
        return json.dumps(self.requests, ensure_ascii=False)


@contextmanager
def mock_model():
    with MockModel() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

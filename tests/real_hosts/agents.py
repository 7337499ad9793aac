"""The real Codex and Claude Code, each talking to a scripted model on loopback."""

import contextlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FULL_CONTEXT = 50_000


@dataclass
class Conversation:
    """`requests` holds each request to the model as JSON text."""

    requests: list[str]
    output: str


@contextlib.contextmanager
def model_server(answer):
    """Yields its address. `answer` turns a request's body into server-sent events, or into None for a 404."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            events = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200 if events else 404)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in events or []:
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def codex(world, prompt, *commands, compact=False, trust_hooks=True):
    """The model runs each shell command in turn. With `compact`, it first reports a full context."""
    requests = []
    script = [("true", FULL_CONTEXT + 1), (None, 1)] * compact + [(command, 1) for command in commands]

    def answer(body):
        requests.append(json.dumps(body["input"], ensure_ascii=False))
        command, tokens = script.pop(0) if script else (None, 1)
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Finished."}]}
        if command:
            program = f"text(await tools.exec_command({json.dumps({'cmd': command, 'login': False})}))"
            item = {"type": "custom_tool_call", "name": "exec", "call_id": f"c{len(requests)}", "input": program}
        usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"r{len(requests)}", "usage": usage}},
        ]

    with model_server(answer) as address:
        settings = {
            "model_provider": "scripted",
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{address}/v1",
            "model_providers.scripted.wire_api": "responses",
            "model_auto_compact_token_limit": FULL_CONTEXT,
            "approval_policy": "never",
            "sandbox_mode": "workspace-write",
            f"projects.{json.dumps(str(world.root))}.trust_level": "trusted",
            # Nothing but the model may be called.
            **dict.fromkeys(("check_for_update_on_startup", "analytics.enabled", "feedback.enabled"), False),
            **dict.fromkeys(("features.apps", "features.plugins", "features.remote_plugin"), False),
        }
        (world.home / ".codex").mkdir(exist_ok=True)
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        (world.home / ".codex/config.toml").write_text("".join(lines))
        done = world.spawn("codex", "exec", *["--dangerously-bypass-hook-trust"] * trust_hooks, "-", stdin=prompt)
    assert done.returncode == 0, done.stderr
    return Conversation(requests, done.stderr)


def claude(world, prompt, *calls, options=()):
    """The model makes each call, a tool's name and its input, in turn."""
    requests, script = [], list(calls)

    def answer(body):
        if not body.get("stream"):
            return None
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}
        # A request with no tools is a side job, such as naming the session.
        if body.get("tools"):
            requests.append(json.dumps(body["messages"], ensure_ascii=False))
            if script:
                name, arguments = script.pop(0)
                block = {"type": "tool_use", "id": f"toolu_{len(requests)}", "name": name, "input": {}}
                delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"m{len(requests)}", "type": "message", "role": "assistant", "model": "scripted"}
        reason = "tool_use" if block["type"] == "tool_use" else "end_turn"
        return [
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        ]

    with model_server(answer) as address:
        done = world.spawn(
            *("claude", "-p", prompt, "--permission-mode", "dontAsk", "--allowedTools", "Bash,Agent", *options),
            *("--output-format", "stream-json", "--verbose", "--include-hook-events"),
            ANTHROPIC_BASE_URL=address,
            ANTHROPIC_API_KEY="none",
            CLAUDE_CODE_TMPDIR=str(world.home),
            **dict.fromkeys(
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"), "1"
            ),
        )
    assert done.returncode == 0, done.stdout + done.stderr
    return Conversation(requests, done.stdout)

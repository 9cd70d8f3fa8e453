import os

from support.load import make_cases, run_clients
from support.program import TINY
from support.server import LETTER, TINY_MODELS, serving
from support.text import TINY_GLINER2


def test_sixteen_clients_get_the_command_lines_answers(tmp_path):
    cases = make_cases(tmp_path, TINY, TINY_GLINER2, "person", 12)
    with serving(*TINY_MODELS, "--workers", 6, "--queue", 6) as server:
        # cpp-httplib makes its static tables now, out of the thread sanitizer's sight.
        server.upload("/api/page", LETTER)
        counts = run_clients(server, cases, 16, int(os.environ.get("HUSHPAGE_LOAD_SECONDS", "15")))
        assert server.get("/health").status_code == 200
    assert counts["wrong"] == 0
    assert counts["right"] > 0
    assert counts["dropped"] > 0

"""Pages that take too long, workers that die, signals, and clients that leave."""

import hashlib
import json
import os
import re
import signal
import subprocess
from email.message import EmailMessage
from pathlib import Path

import psutil
import pytest
from reportlab.pdfgen.canvas import Canvas
from support.pages import (
    HEIGHT,
    PROSE,
    WIDTH,
    picture_of,
    poppler_text,
    slow_pdf,
    text_pdf,
    write_lines,
)
from support.program import command, convert, hushpage
from support.server import LETTER, NOTE, serving, wait_until
from support.text import RULES

TEXT = ("--reader", "text")


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def busy_worker(process):
    def find():
        workers = psutil.Process(process.pid).children()
        return next((worker for worker in workers if worker.cpu_times().user > 1), None)

    return wait_until(find)


def has_ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start():
    processes = []

    def start(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(command(*arguments), **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_a_slow_page_fails_and_the_others_arrive():
    done = convert(slow_pdf("a.pdf", "First", None, "Third"), *TEXT, "--page-timeout", 3, code=6)
    assert ("First" in done.stdout, "Slow" in done.stdout, "Third" in done.stdout) == (
        True,
        False,
        True,
    )
    assert "page 2" in done.stderr
    assert "longer than the limit of 3 s, which --page-timeout sets" in done.stderr


def test_a_result_that_lacks_a_page_is_not_skipped_in_silence():
    paths = (slow_pdf("a.pdf", "First", None), text_pdf("b.pdf", PROSE))
    formats = ("--to", "md", "--to", "json", "--to", "html")
    convert(*paths, *TEXT, *formats, "--page-timeout", 3, "-o", "out", code=6)
    for name in formats[1::2]:
        again = convert(*paths, *TEXT, "--to", name, "--skip-existing", "-o", "out", code=8)
        assert f'a.{name}" lacks a page' in again.stderr
        assert again.stderr.count("lacks a page") == 1


def test_an_attachment_s_slow_page_is_named_with_its_cause():
    mail = EmailMessage()
    mail["Subject"] = "Plans"
    content = slow_pdf("a.pdf", "First", None).read_bytes()
    mail.add_attachment(content, maintype="application", subtype="pdf", filename="plan.pdf")
    Path("a.eml").write_bytes(bytes(mail))
    done = convert("a.eml", *TEXT, "--page-timeout", 3, code=6)
    assert '"plan.pdf/page 2" is left out' in done.stderr
    assert done.stdout.rstrip().endswith("\ufffd")
    options = ("--page-timeout", 6, "--dpi", 72, "-o", "out")
    log = hushpage("redact", "a.eml", *RULES, *options, code=6).stderr
    assert re.search('in "plan.pdf", page 2 is incomplete: .*--page-timeout', log)


def test_a_slow_page_is_redacted_to_a_blank_one():
    path = slow_pdf("a.pdf", "Write to a@example.com", None, "Third")
    hushpage("redact", path, *RULES, "--page-timeout", 6, "--dpi", 72, "-o", "out", code=6)
    text = poppler_text("out/a.redacted.pdf")
    assert ("example" in text, "Slow" in text, "Third" in text) == (False, False, True)
    assert picture_of("out/a.redacted.pdf", 1, 20).convert("L").getextrema() == (255, 255)
    assert len({picture_of("out/a.redacted.pdf", page, 20).size for page in range(3)}) == 1


def test_a_page_that_fails_only_when_it_is_drawn_for_its_bars_is_blank_too():
    path = text_pdf("quick.pdf", ["Write to a@example.com"], ["Second a@example.com"])
    hushpage("scan", path, *RULES, "-o", "found")
    findings = Path("found/quick.findings.json")
    canvas = Canvas("a.pdf", (WIDTH, HEIGHT))
    write_lines(canvas, ["Write to a@example.com"])
    canvas.showPage()
    canvas.setFillAlpha(0.02)
    canvas.setBlendMode("Multiply")
    for _ in range(200_000):
        canvas.rect(1, 1, WIDTH - 2, HEIGHT - 2, stroke=0, fill=1)
    canvas.save()
    old, new = (hashlib.sha256(Path(name).read_bytes()).hexdigest() for name in (path, "a.pdf"))
    findings.write_text(findings.read_text().replace(old, new))
    options = ("--findings", findings, "--page-timeout", 3, "-o", "out")
    assert "page 2" in hushpage("redact", "a.pdf", *options, code=6).stderr
    assert poppler_text("out/a.redacted.pdf").split()[:2] == ["Write", "to"]
    assert picture_of("out/a.redacted.pdf", 1, 20).convert("L").getextrema() == (255, 255)


def test_a_file_s_result_does_not_wait_for_the_next_file(start):
    Path("in").mkdir()
    text_pdf("in/a.pdf", PROSE)
    slow_pdf("in/b.pdf", None)
    text_pdf("in/c.pdf", PROSE)
    process = start("convert", "in", *TEXT, "-o", "out")
    worker = busy_worker(process)
    assert names_in("out") == ["a.md"]
    worker.kill()
    assert process.wait(60) == 6
    assert names_in("out") == ["a.md", "c.md"]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_killed_worker_loses_only_its_page(start, threads):
    path = slow_pdf("a.pdf", "First", None, "Third")
    process = start("convert", path, *TEXT, "--threads", threads, "--report", "report.json")
    busy_worker(process).kill()
    output, log = process.communicate(timeout=60)
    pages = json.loads(Path("report.json").read_text())["files"][0]["pages"]
    assert [page["status"] for page in pages] == ["complete", "failed", "complete"]
    assert (process.returncode, "First" in output, "Third" in output) == (6, True, True)
    assert "crashed, was killed or ran out of memory (signal 9)" in log


@pytest.mark.parametrize("job", [("convert", *TEXT), ("redact", *RULES), ("ocr",)])
def test_one_signal_stops_a_job_in_the_middle_of_a_page(start, job):
    process = start(*job, slow_pdf("a.pdf", None), "-o", "out")
    worker = busy_worker(process)
    process.terminate()
    assert process.wait(20) == 130
    assert "interrupted" in process.stderr.read()
    assert (has_ended(worker), names_in("out")) == (True, [])


def test_a_worker_does_not_outlive_a_killed_parent(start):
    process = start("convert", slow_pdf("a.pdf", None), *TEXT)
    worker = busy_worker(process)
    process.send_signal(signal.SIGKILL)
    wait_until(lambda: has_ended(worker), 20)


def test_a_client_that_leaves_frees_its_worker():
    files = [("files", ("a.pdf", slow_pdf("a.pdf", None).read_bytes()))]
    with serving(*TEXT) as server:
        with server.begin(server.build_request("POST", "/api/convert", files=files)):
            worker = busy_worker(server.process)
            assert "Ostrander" in server.upload("/api/convert", LETTER).json()["md"]
        wait_until(lambda: has_ended(worker) and "cancelled" in server.log, 20)


def test_the_server_has_a_time_limit_that_a_client_cannot_raise():
    path = slow_pdf("a.pdf", None)
    with serving(*TEXT, "--page-timeout", 1) as server:
        for route in ("/api/convert", "/api/page"):
            assert "limit of 1 s" in server.upload(route, path, status=None).text
        assert (
            "page_timeout" in server.upload("/api/convert", path, page_timeout=99, status=400).text
        )


def test_pdfium_runs_only_where_the_passphrase_is_not(start, monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a long passphrase")
    process = start("redact", slow_pdf("a.pdf", None), *RULES, "--vault", "v", "-o", "out")
    worker = busy_worker(process)
    assert "libpdfium" not in Path(f"/proc/{process.pid}/maps").read_text()
    status = Path(f"/proc/{worker.pid}/status").read_text()
    assert "NoNewPrivs:\t1" in status
    assert ("Seccomp:\t2" in status) == ("seccomp" in hushpage("info").stdout)


def sandbox_line(**variables):
    lines = hushpage("info", env=os.environ | variables).stdout.splitlines()
    (line,) = (line for line in lines if line.startswith("sandbox:"))
    return line


def test_info_names_only_what_is_in_force():
    assert "separate processes" in sandbox_line()
    assert sandbox_line(HUSHPAGE_SANDBOX="off").endswith("none, since HUSHPAGE_SANDBOX is off")
    assert "none, since cannot start" in sandbox_line(HUSHPAGE_WORKER="/nowhere")


def test_without_its_worker_nothing_is_read_unguarded():
    env = os.environ | {"HUSHPAGE_WORKER": "/nowhere"}
    assert '"/nowhere": No such file' in convert(LETTER, *TEXT, env=env, code=1).stderr


@pytest.mark.parametrize("path", [LETTER, NOTE])
def test_the_sandbox_changes_no_result(path):
    options = (path, *TEXT, "--to", "json")
    unguarded = convert(*options, env=os.environ | {"HUSHPAGE_SANDBOX": "off"})
    assert convert(*options).stdout == unguarded.stdout


def test_tesseract_may_have_another_name():
    lines = hushpage("info").stdout.splitlines()
    name = next(line.split()[1] for line in lines if line.startswith("Tesseract"))
    library = next(Path("/usr/lib").glob(f"*/{name}"))
    Path("other.so").symlink_to(library)
    picture_of(text_pdf("a.pdf", PROSE)).save("scan.png")
    for chosen, code in (("other.so", 0), ("absent.so", 5)):
        env = os.environ | {"HUSHPAGE_TESSERACT": str(Path(chosen).absolute())}
        assert ("garden" in hushpage("ocr", "scan.png", env=env, code=code).stdout) == (code == 0)

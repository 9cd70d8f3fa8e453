import ctypes
import io
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hushpage
import numpy as np
import pytest
from PIL import Image
from support.docs import example_environment
from support.pages import PROSE, poppler_text, scanned, text_pdf
from support.program import QUICK, TINY, convert, noise
from support.program import hushpage as command
from support.server import LETTER, NOTE
from support.text import RULES, TINY_GLINER2, lines_of


def test_convert_gives_the_commands_formats_and_a_docling_document():
    path = text_pdf("a.pdf", PROSE, ["The second page."])
    document = hushpage.convert(path, reader=TINY, max_tokens=5)
    for name, method in {"md": "markdown", "html": "html", "json": "json", "text": "text"}.items():
        assert getattr(document, f"to_{method}")() == convert(path, *QUICK, "--to", name).stdout
    assert document.to_docling().export_to_markdown() == document.to_markdown()
    assert document.page(2).to_text().strip() == "The second page."
    assert (document.is_complete, len(document.report())) == (True, 2)
    assert len(hushpage.convert(path, reader="text", pages=[1, 2]).pages) == 2


def test_every_kind_of_source_gives_the_files_result():
    image = scanned(PROSE)
    image.save("scan.png")
    content = Path("scan.png").read_bytes()
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save("turned.png", exif=exif)
    sources = ["scan.png", Path("scan.png"), content, bytearray(content), io.BytesIO(content)]
    images = [image, image.convert("CMYK"), Image.open("turned.png")]
    arrays = [np.asarray(image), np.asarray(image.convert("L")), np.asarray(image)[:, :, ::-1]]
    expected = command("ocr", "scan.png").stdout
    assert PROSE[0] in expected
    assert {hushpage.ocr(source).text for source in sources + images + arrays} == {expected}
    assert hushpage.ocr(image).words[0].text == "The"


def test_ocr_leaves_the_programs_openmp_as_it_was():
    openmp = ctypes.CDLL("libgomp.so.1")
    openmp.omp_set_max_active_levels(2)
    hushpage.ocr(scanned(PROSE[:1]))
    assert openmp.omp_get_max_active_levels() == 2


def test_no_frame_of_an_image_is_dropped():
    scanned(PROSE[:1]).save("two.tiff", save_all=True, append_images=[scanned(PROSE[1:2])])
    assert hushpage.ocr(Image.open("two.tiff")).text == command("ocr", "two.tiff").stdout


def test_extract_and_scan_give_the_commands_json():
    options = {"detector": TINY_GLINER2, "labels": {"person": "a name, in full", "town": ""}}
    flags = ("--detector", TINY_GLINER2, "--label", "person=a name, in full", "--label", "town")
    extraction = hushpage.extract(text=NOTE.read_text(), **options)
    assert [extraction.data] == lines_of("extract", NOTE, *flags)
    assert extraction.entities
    assert extraction == hushpage.extract(NOTE, **options)

    (line,) = lines_of("scan", NOTE, *RULES)
    expected = [hushpage.Finding(**finding) for finding in line["findings"]]
    assert hushpage.scan(text=NOTE.read_text(), detector="none") == expected
    assert hushpage.scan(NOTE, detector="none").text == command("scan", NOTE, *RULES).stdout


def test_redact_gives_the_commands_bytes_and_saves_without_harm():
    command("redact", LETTER, *RULES, "--to", "pdf,md", "--bar-label", "person=b(6)", "-o", "out")
    options = {"detector": "none", "to": ["pdf", "md"], "bar_label": {"person": "b(6)"}}
    result = hushpage.redact(LETTER, **options)
    for file in (result, *result.others):
        assert file.save().read_bytes() == Path("out", file.name).read_bytes()
    with pytest.raises(hushpage.UsageError, match="exists"):
        result.save()
    result.save(overwrite=True)


def test_reviewed_findings_are_applied():
    path = text_pdf("a.pdf", ["Ask Mr. Velt, or Mrs. Adeyemi."])
    scan = hushpage.scan(path, detector="none")
    assert [(one.page, one.text) for one in scan.findings] == [(1, "Velt"), (1, "Adeyemi")]
    assert scan.save().stat().st_mode & 0o777 == 0o600
    edited = json.loads(scan.content)
    edited["findings"][0]["accept"] = False
    text = poppler_text(hushpage.redact(path, findings=edited).save())
    assert ("Velt" in text, "Adeyemi" in text) == (True, False)


@pytest.mark.parametrize("text", [NOTE.read_text(), "", "\ufeffa@example.com\r\n"])
def test_text_is_redacted_and_restored(text, monkeypatch):
    monkeypatch.setenv("HUSHPAGE_PASSPHRASE", "a passphrase")
    redacted = hushpage.redact(text=text, detector="none", vault="v")
    assert "@" not in redacted
    assert hushpage.restore(text=redacted, vault="v") == text
    assert (
        command(
            "restore", "-", "--vault", "v", "--encoding", "UTF-8", stdin=redacted.encode()
        ).stdout
        == text
    )


def test_an_edited_policy_is_read_again():
    for term in ("heron", "plan"):
        Path("policy.json").write_text(json.dumps({"always": [term]}))
        assert term not in hushpage.redact(text="heron plan", detector="none", policy="policy.json")


def test_folders_go_on_past_a_bad_file_and_resume():
    Path("in/inner").mkdir(parents=True)
    text_pdf("in/inner/a.pdf", ["Ask Mr. Velt."])
    Path("in/b.pdf").write_text("%PDF-1.7")
    results = [Path("out/inner/a.md"), Path("out/inner/a.redacted.pdf")]
    for verdicts in (["converted", "clean"], ["skipped", "skipped"]):
        _, converted = hushpage.convert_files("in", "out", reader="text", existing="skip")
        bad, redacted = hushpage.redact_files("in", "out", detector="none", existing="skip")
        assert [converted.verdict, redacted.verdict] == verdicts
        assert [path for one in (converted, redacted) for path in one.written + one.kept] == results
        assert isinstance(bad.error, hushpage.InputError)
    assert sorted(Path("out").rglob("*.*")) == results


def test_text_gets_flags_and_a_verdict():
    table = "name,town,mail\nIlan Morvay,Leeds,a@example.com\n7,Oren Tal,x,y,z\n"
    with pytest.warns(hushpage.ReviewWarning, match="table_row"):
        result = hushpage.redact(table.encode(), name="Ilan Morvay.csv", detector="none")
    assert (result.name, result.verdict) == ("PERSON.redacted.csv", "review")
    assert result.flags == [hushpage.Flag("table_row", 0, 3)]
    with pytest.warns(hushpage.ReviewWarning, match="table_row"):
        hushpage.redact(text=table, format="csv", detector="none")
    assert hushpage.redact(NOTE, detector="none").verdict == "clean"


@pytest.mark.parametrize("kind", [list, set, iter, np.array, lambda a: dict.fromkeys(a).keys()])
def test_a_repeated_option_takes_any_iterable(kind):
    redacted = hushpage.redact(text="wren or heron", detector="none", term=kind(["heron", "wren"]))
    assert redacted == "[PERSONAL_1] or [PERSONAL_2]"


def test_options_that_were_the_command_lines_alone_and_doclings_names_work(monkeypatch):
    monkeypatch.setenv("HUSHPAGE_READER", "./absent")
    path = text_pdf("a.pdf", ["One."], ["Two."], ["Three."], ["Four."])
    for last, words in {
        3: ["One.", "Two.", "Three."],
        sys.maxsize: ["One.", "Two.", "Three.", "Four."],
    }.items():
        document = hushpage.convert(path, vlm_model="text", page_range=(1, last), no_draft=True)
        assert document.to_text().split() == words
    hushpage.convert_files(path, "out", reader="text", show_layout=True)
    assert Path("out/a_layout/page-4.png").exists()
    hushpage.redact(NOTE, detector="none", report="report.json")
    assert json.loads(Path("report.json").read_text())["files"][0]["values"] > 0


def test_errors_name_the_cause_and_quote_no_text():
    with pytest.raises(hushpage.InputError, match=r"absent\.pdf.*No such file"):
        hushpage.convert("absent.pdf")
    with pytest.raises(hushpage.InputError, match="text=") as raised:
        hushpage.redact("Ask Nuria Velt about it.")
    assert "Velt" not in str(raised.value)
    with pytest.raises(hushpage.UsageError, match=r'no option "page"\. Did you mean "pages"'):
        hushpage.convert(LETTER, page=1)
    with pytest.raises(hushpage.UsageError, match="8"):
        hushpage.ocr(np.zeros((9, 9), dtype=float))
    with pytest.raises(hushpage.UsageError, match="no pixels"):
        hushpage.ocr(np.zeros((0, 9), dtype=np.uint8))
    for term in (b"wren", {"wren": "bird"}):
        with pytest.raises(TypeError, match="term cannot be"):
            hushpage.redact(text="wren", term=term)
    with pytest.raises(hushpage.ModelError):
        hushpage.extract(text="a", detector=Path.cwd())
    with pytest.raises(TypeError, match="int"):
        hushpage.convert(3)


def test_an_incomplete_result_warns_and_its_text_was_streamed():
    pieces = []
    options = {"reader": TINY, "max_tokens": 20, "raw": True}
    with pytest.warns(hushpage.IncompleteWarning, match="page 1 is incomplete"):
        document = hushpage.convert(noise(), **options, on_text=lambda _, text: pieces.append(text))
    assert len(pieces) > 3
    assert document.to_doctags().startswith("".join(pieces))


def test_a_dropped_attachment_is_named():
    path = text_pdf("a.pdf", PROSE)
    Path("a.gif").write_bytes(b"GIF89a")
    subprocess.run(["qpdf", path, "--replace-input", "--add-attachment", "a.gif", "--"], check=True)
    with pytest.warns(hushpage.IncompleteWarning, match=r"a\.gif"):
        document = hushpage.convert(path, reader="text")
    assert (document.is_complete, document.dropped_attachments) == (False, ["a.gif"])
    outcomes = hushpage.convert_files(path, "out", reader="text")
    assert [outcome.verdict for outcome in outcomes] == ["converted", "failed"]


@pytest.mark.parametrize("name", ["a.eml", "a.txt"])
def test_a_scan_of_a_mail_or_a_text_can_be_edited_and_applied(name):
    content = b"X-Old: 1\nSubject: a@example.org or b@example.org\n\n"
    scan = hushpage.scan(content, name=name, detector="none")
    review = json.loads(scan.review)
    review["findings"][0]["accept"] = False
    result = hushpage.redact(content, name=name, findings=review)
    assert (len(scan.findings), "a@example.org or [EMAIL_1]" in result.text) == (2, True)
    assert result.hidden == ({"mail_headers": 1} if name == "a.eml" else {})


def test_an_exception_in_a_callback_cancels_the_job():
    stages = []

    def fail(stage, done, total):
        stages.append(stage)
        raise LookupError

    with pytest.raises(LookupError):
        hushpage.convert(text_pdf("a.pdf", *[PROSE] * 500), reader=TINY, on_progress=fail)
    assert len(stages) == 1


def test_python_runs_while_a_job_does():
    """The job cannot end before this thread has written its input."""
    subprocess.run(["mkfifo", "pipe.pdf"], check=True)
    script = f"""
import hushpage, threading, time
job = threading.Thread(target=lambda: print(hushpage.convert("pipe.pdf", reader="text").to_text()))
job.start()
time.sleep(0.5)
open("pipe.pdf", "wb").write(open("{LETTER}", "rb").read())
"""
    arguments = {"env": example_environment(), "timeout": 60}
    assert b"Ostrander" in subprocess.check_output([sys.executable, "-c", script], **arguments)


@pytest.mark.filterwarnings("ignore::hushpage.IncompleteWarning")
def test_threads_get_what_each_gets_alone():
    def read(seed):
        threads = set()
        options = {"reader": TINY, "max_tokens": 9, "raw": True}
        document = hushpage.convert(
            noise(seed=seed), **options, on_progress=lambda *_: threads.add(threading.get_ident())
        )
        assert threads == {threading.get_ident()}
        return document.to_doctags()

    alone = [read(seed) for seed in range(8)]
    hushpage.unload()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, range(8))) == alone


def test_ctrl_c_ends_a_job():
    text_pdf("long.pdf", *[PROSE] * 5000)
    script = """
import hushpage, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
signal.alarm(90)  # Ends a job that Ctrl-C did not.
print(flush=True)
hushpage.convert('long.pdf')
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script], env=example_environment(), **pipes
    ) as job:
        job.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            job.wait(1.5)
        job.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in job.communicate(timeout=60)[1]

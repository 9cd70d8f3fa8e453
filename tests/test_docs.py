"""Runs the examples of the docs and of --help, and checks what each prints and writes.

Those of library.md run in packaging/, and Ray's in python/test_ray.py. Each example file holds a
person and a phrase to keep, so every command of a kind has the same right result.
"""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import docx
import pytest
from support.docs import (
    REQUESTERS,
    command_names,
    example_environment,
    examples_of,
    make_example_files,
)
from support.mock_model import mock_model
from support.pages import ocr_text, poppler_text
from support.program import ROOT, TINY, hushpage
from support.server import serving
from support.text import BERT, TINY_GLINER2

pytestmark = pytest.mark.real_weights

# Pages whose commands build, measure or download, and one that needs a server.
NOT_RUN = {
    "accuracy.md",
    "building.md",
    "devices.md",
    "install.md",
    "library.md",
    "models.md",
    "performance.md",
    "server.md",
}
PAGES = [*sorted({path.name for path in (ROOT / "docs").glob("*.md")} - NOT_RUN), "../README.md"]

PERSONAL = re.compile("Velt|Ostrander|Adeyemi|@example")
KEPT = re.compile("garden committee|send invoice|Monthly charges|Write to|Ask")
USUAL_MESSAGE = re.compile(r"hushpage: (wrote |.* pages done)")
RELEASE = ("--log", "--bundle")
TINY_QWEN = ROOT / "tests/data/tiny-qwen3.5"


def execute(*words, **variables):
    environment = example_environment() | {"HUSHPAGE_READER": ""} | variables
    options = {"capture_output": True, "text": True, "errors": "replace", "timeout": 3000}
    return subprocess.run(words, env=environment, **options)


def files_here():
    return {path: path.stat().st_mtime_ns for path in Path().rglob("*") if path.is_file()}


def text_of(path):
    if path.suffix in (".png", ".jpg"):
        return ocr_text(path)
    if path.suffix == ".docx":
        return "\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
    return poppler_text(path) if path.suffix == ".pdf" else path.read_text()


@dataclass
class Example:
    """A call of hushpage, and what came of it."""

    words: list
    printed: str = ""
    written: tuple = ()

    def values_of(self, *flags):
        pairs = zip(self.words, self.words[1:], strict=False)
        return [value for flag, value in pairs if flag in flags]

    @property
    def is_nonsense(self):
        """Seeded weights never end a page, and here nothing fills it in from its own words."""
        return "--raw" in self.words or (self.words[0] == "ocr" and "bina" in self.words)

    def results(self):
        """One text for each input and format."""
        own = [Path(name) for name in self.values_of("--vault", "--report", *RELEASE)]
        assert all(path.stat().st_size > 0 for path in own)
        if not self.values_of("-o"):
            return [self.printed]
        (folder,) = self.values_of("-o")
        drawn = [path for path in self.written if path.parent.name.endswith("_layout")]
        assert bool(drawn) == ("--show-layout" in self.words)
        results = [path for path in self.written if path not in own + drawn]
        source = Path(self.words[1])
        inputs = [path for path in (source, *source.rglob("*")) if path.is_file()]
        formats = ",".join(self.values_of("--to")).split(",")
        assert len(results) == len(inputs) * len(formats)
        assert all(path.is_relative_to(folder) for path in results)
        return [text_of(path) for path in results]

    def stand_ins(self):
        """Tiny checkpoints for the large ones."""
        needs_gliner2 = self.words[0] == "extract" or self.values_of("--labels", "--label")
        variables = {"HUSHPAGE_DETECTOR": str(TINY_GLINER2) if needs_gliner2 else ""}
        if self.words[0] == "convert":
            variables["HUSHPAGE_READER"] = str(TINY)
        return variables | ({"HF_HUB_CACHE": "cache"} if self.words[0] == "models" else {})


def check_redaction(example):
    for text in example.results():
        assert KEPT.search(text)
        assert [name for name in REQUESTERS if name in text] == example.values_of("--keep-person")
        is_made_up = "surrogate" in example.words  # Its addresses are examples too.
        assert not PERSONAL.search(text.replace("@example", "") if is_made_up else text)


def check_original_text(example):
    for text in example.results():
        if example.is_nonsense:
            assert text.strip()
        elif example.values_of("--lang") == ["fas"]:  # The example's photo is English.
            assert re.search("[\u0600-\u06ff]", text)
        else:
            assert KEPT.search(text) and PERSONAL.search(text)


def check_scan(example):
    for text in example.results():
        findings = json.JSONDecoder().raw_decode(text)[0]["findings"]
        assert "person" in {finding["type"] for finding in findings}


def check_extraction(example):
    labels = [label.split("=")[0] for label in example.values_of("--label")]
    labels += [label for value in example.values_of("--labels") for label in value.split(",")]
    (text,) = example.results()
    entities = json.loads(text)["entities"]
    if BERT[1] in example.words:
        assert "Nuria Velt" in [entity["text"] for entity in entities["PER"]]
    else:
        assert list(entities) == (labels or ["person"])


CHECKS = {
    "redact": check_redaction,
    "scan": check_scan,
    "extract": check_extraction,
    **dict.fromkeys(("convert", "ocr", "restore"), check_original_text),
}
PRINTS = {
    "models list": "granite-docling",
    "models pull": "tiny-bert",
    "models verify": "verdict: runs",
    "info": "CPU",
    "help": "Examples:",
}


def run_line(line, exports, shown):
    """`shown` is the output that the docs give, if they give any."""
    words = shlex.split(line, comments=True)
    if "hushpage" not in words:
        done = execute("bash", "-euc", "\n".join([*exports, line]))
        assert (done.returncode, done.stderr) == (0, "")
        return
    example = Example(words[len(words) - words[::-1].index("hushpage") :])  # A pipeline's last.
    limit = "--max-tokens 8" if example.words[0] in ("convert", "ocr") else ""
    line = line.replace("--reader bina", f"--reader {TINY_QWEN}")
    line = line.replace("--reader granite-docling", f"--reader {TINY}")
    line = re.sub("(models .*)bert-ner", rf"\1{ROOT}/tests/data/tiny-bert", line)
    script = [f'hushpage() {{ command hushpage "$@" {limit}; }}', *exports, line]
    before = files_here()
    done = execute("bash", "-euo", "pipefail", "-c", "\n".join(script), **example.stand_ins())
    example.printed = done.stdout
    example.written = [path for path, time in files_here().items() if before.get(path) != time]

    assert done.returncode == (6 if example.is_nonsense else 0), done.stderr
    for message in done.stderr.splitlines():
        assert USUAL_MESSAGE.match(message) or (limit and re.search(r", page \d", message))
    if shown:
        assert done.stdout.splitlines() == shown
    if example.words[0] in CHECKS:
        CHECKS[example.words[0]](example)
    elif example.words[0] == "completion":
        assert "complete " in text_of(*example.written)
    else:
        (expected,) = (text for start, text in PRINTS.items() if f"hushpage {start}" in line)
        assert expected in done.stdout


def run_lines(code):
    """A line that is only a comment gives the output of the command before it."""
    make_example_files()
    exports = []
    for line, shown in re.findall(r"^(\w.*|\$.*)\n((?:# .*\n)*)", code.replace("\\\n", ""), re.M):
        print(line)
        if line.startswith("export "):
            exports.append(line)
        else:
            run_line(line, exports, re.findall("# (.*)", shown))


def commands_of(page):
    return "".join(code for code in examples_of(page, "sh") if not code.startswith("make "))


@pytest.mark.parametrize("page", [page for page in PAGES if commands_of(page)])
def test_commands(page):
    run_lines(commands_of(page))


def help_examples(name):
    return re.findall(r"^  (hushpage .*#.*)", hushpage("help", *name.split()).stdout, re.M)


def test_the_examples_of_help():
    names = [name for name in command_names() if name != "serve"]
    # The overview's examples are among those of the commands, whose results must not collide.
    lines = [line for name in names for line in help_examples(name)]
    calls = [line.split("#")[0].strip() for line in lines]
    assert {line.split("#")[0].strip() for line in help_examples("")} <= set(calls)
    run_lines("\n".join(lines) + "\n")
    for line in help_examples("serve"):
        with serving(*shlex.split(line, comments=True)[2:]) as server:
            assert "<html" in server.get("/").text


def test_the_policy_and_the_schema_are_accepted():
    make_example_files()
    (policy,) = (code for code in examples_of("redaction.md", "json") if '"extends"' in code)
    (schema,) = (code for code in examples_of("extract.md", "json") if '"relations"' in code)
    Path("policy.json").write_text(policy)
    Path("schema.json").write_text(schema)
    options = ("-", "--detector", TINY_GLINER2)
    text = b"Blue Heron has Badge B12345."
    redacted = hushpage("redact", *options, "--policy", "policy.json", stdin=text).stdout
    assert not re.search("Heron|B12345", redacted)
    extracted = hushpage("extract", *options, "--schema", "schema.json", stdin=text).stdout
    assert {"entities", "tone"} <= set(json.loads(extracted))


def run_example(code, **variables):
    done = execute(sys.executable, "-c", code, **variables)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_python():
    make_example_files()
    stand_ins = {"HUSHPAGE_DETECTOR": BERT[1], "HUSHPAGE_READER": "tesseract"}
    jobs, folders, _ = examples_of("python.md", "python")
    printed = run_example(jobs.replace('"person"', '"PER"'), **stand_ins)
    for part in (
        "Dear Ms Marit Ostrander",
        "<!DOCTYPE html>",
        "The garden committee",
        "Entity(label='PER', text='Nuria Velt', start=9, end=19",
        "[Finding(type='email'",
        "clean []",
    ):
        assert part in printed
    assert "('paper.pdf', 'clean', None)" in run_example(folders, **stand_ins)
    results = [Path("safe.pdf").rename("first.pdf"), Path("released/paper.redacted.pdf")]

    _, readme = examples_of("../README.md", "python")
    assert "Dear Ms Marit Ostrander" in run_example(readme, **stand_ins)
    for text in map(text_of, [*results, Path("safe.pdf")]):
        assert (bool(KEPT.search(text)), PERSONAL.search(text)) == (True, None)


@pytest.mark.parametrize("page", ["../README.md", "llm.md"])
def test_a_chat_with_a_hosted_model(page):
    with mock_model() as model:
        variables = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "a", "HUSHPAGE_DETECTOR": ""}
        printed = run_example(examples_of(page, "python")[0], **variables)
    assert printed.strip() == "You said: Write to Nuria Velt at nuria@example.org."
    assert "Write to [PERSON_1] at [EMAIL_1]." in model.seen


def test_the_loaders():
    make_example_files()
    (code,) = examples_of("retrieval.md", "python")
    redacted, converted = run_example(code, HUSHPAGE_DETECTOR="").split("\n1 ")
    assert (bool(KEPT.search(redacted)), PERSONAL.search(redacted)) == (True, None)
    assert "Nuria Velt" in converted


def test_server():
    make_example_files()
    with serving("--reader", "text", *BERT) as server:
        here = f":{server.port}"
        code = "".join(examples_of("server.md", "sh")).replace(":5001", here)
        code = code.replace("labels=person", "labels=PER")  # As that detector names it.
        answers = {}
        for call in re.split(r"^(?=curl)", code, flags=re.M)[1:]:
            done = execute("bash", "-euc", call)
            assert (done.returncode, done.stderr) == (0, "")
            answers[re.search(rf"{here}[/\w]*/(\w+)", call)[1]] = json.loads(done.stdout or "{}")
        client, _ = examples_of("server.md", "python")  # The other runs in server/test_openai.py.
        assert "Dear Ms Marit Ostrander" in run_example(client.replace(":5001", here))

    assert "Dear Ms Marit Ostrander" in answers.pop("convert")["md"]
    assert "garden committee" in answers.pop("ocr")["text"]
    assert "Nuria Velt" in [one["text"] for one in answers.pop("extract")["entities"]["PER"]]
    assert [file["values"] > 0 for file in answers.pop("scan")["files"]] == [True, True]
    assert "EMAIL_ADDRESS" in [span["entity_type"] for span in answers.pop("analyze")]
    assert answers.pop("anonymize")["text"] == "Mail <EMAIL_ADDRESS>"
    assert answers == {"redact": {}}
    assert Path("safe.pdf").read_bytes().startswith(b"%PDF")
    assert not PERSONAL.search(ocr_text("safe.pdf"))

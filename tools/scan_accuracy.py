"""Words and redaction on the corpus's real scans, with each OCR engine, beside rapidocr."""

import argparse
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from rapidocr import RapidOCR

from bench.targets import HUSHPAGE, Targets
from tools.judges import CODES_WITH_RESULTS, judge, percents, run

SETS = ("forms", "receipts")
TESSERACT_GOALS = {"forms": 87, "receipts": 78}


def images_of(corpus: Path, kind: str) -> list[Path]:
    return sorted(path for path in (corpus / "scans" / kind).iterdir() if path.suffix != ".json")


def words_of(text: str) -> Counter[str]:
    """The truth has faults of case and punctuation, so neither counts."""
    return Counter(re.findall(r"[^\W_]+", text.lower()))


def score(name: str, images: list[Path], texts: list[str]) -> float:
    """Prints recall and precision in percent, and gives the lesser."""
    found = true = written = 0
    for image, text in zip(images, texts, strict=True):
        truth = words_of(json.loads(image.with_suffix(".truth.json").read_text())["text"])
        found += (truth & words_of(text)).total()
        true += truth.total()
        written += words_of(text).total()
    print(f"{name}: recall {found / true:.1%}, precision {found / written:.1%}")
    return 100 * found / max(true, written)


def read(images: list[Path], *command: object) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        run(HUSHPAGE, *command, *images, "-o", folder, codes=CODES_WITH_RESULTS)
        return [(Path(folder) / f"{image.stem}.txt").read_text() for image in images]


def read_with_rapidocr(images: list[Path]) -> list[str]:
    engine = RapidOCR(params={"Global.log_level": "error"})
    return [" ".join(engine(image).txts) for image in images]


def check_words(corpus: Path, kind: str, ppocr: Path, targets: Targets) -> None:
    images = images_of(corpus, kind)
    peer = score(f"{kind}, rapidocr", images, read_with_rapidocr(images))
    for engine, goal in (("tesseract", TESSERACT_GOALS[kind]), (ppocr, peer - 1)):
        for command in (("convert", "--reader", "text", "--to", "text"), ("ocr",)):
            name = f"{kind}, {command[0]}, {Path(engine).name}"
            texts = read(images, *command, "--ocr", engine)
            targets.at_least("the lesser", score(name, images, texts), round(goal, 1))


def check_redaction(corpus: Path, engine: object, goals: tuple[int, int], targets: Targets) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        options = ("--ocr", engine, "-o", folder, "--report", report)
        run(HUSHPAGE, "redact", *images_of(corpus, "forms"), *options, codes=CODES_WITH_RESULTS)
        scans = corpus / "scans"
        line = judge(corpus, "score_boxes", scans / "forms", scans / "labels.json", folder, report)[
            -1
        ]
    print(f"{engine}: {line}")
    removed, kept, flagged = percents(line)
    targets.at_least("values removed", removed, goals[0])
    targets.at_least("other words kept", kept, goals[1])
    targets.at_most("forms flagged", flagged, 50)
    targets.at_most("clean forms that leak", int(line.split()[-1]), 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ppocr", type=Path, help="a folder with PP-OCR's two checkpoints")
    arguments = parser.parse_args()
    targets = Targets()
    for kind in SETS:
        check_words(arguments.corpus, kind, arguments.ppocr, targets)
    check_redaction(arguments.corpus, "tesseract", (95, 93), targets)
    check_redaction(arguments.corpus, arguments.ppocr, (97, 95), targets)
    targets.exit()


if __name__ == "__main__":
    main()

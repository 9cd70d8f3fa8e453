"""The peer for redaction: Presidio's image redactor, tuned. It prints its CPU seconds, which
leave out its start and the loading of its models.

python -m bench.presidio BUNDLE OUTPUT_FOLDER
"""

import json
import os
import sys
from pathlib import Path

import pypdfium2
import pytesseract
from PIL import Image, ImageDraw, ImageOps, ImageSequence
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NerModelConfiguration, TransformersNlpEngine
from presidio_image_redactor import ImageAnalyzerEngine

DPI = 200
PADDING = 3
TESSERACT_LANGUAGES = {"en": "eng", "de": "deu", "fa": "fas"}
KEPT = {"ORGANIZATION", "NRP", "URL"}


def load_analyzer() -> AnalyzerEngine:
    names = {"spacy": "en_core_web_lg", "transformers": "dslim/bert-base-NER"}
    types = {"PER": "PERSON", "LOC": "LOCATION", "ORG": "ORGANIZATION"}
    engine = TransformersNlpEngine(
        [{"lang_code": "en", "model_name": names}],
        NerModelConfiguration(
            model_to_presidio_entity_mapping=types, labels_to_ignore=["O", "MISC"]
        ),
    )
    engine.load()
    return AnalyzerEngine(nlp_engine=engine)


def pages_of(path: Path) -> list[Image.Image]:
    if path.suffix == ".pdf":
        return [page.render(scale=DPI / 72).to_pil() for page in pypdfium2.PdfDocument(path)]
    pages = []
    for frame in ImageSequence.Iterator(Image.open(path)):
        across, down = frame.info.get("dpi", (1, 1))
        upright = ImageOps.exif_transpose(frame).convert("RGB")
        pages.append(upright.resize((upright.width, round(upright.height * across / down))))
    return pages


def redact(analyzer: ImageAnalyzerEngine, page: Image.Image, language: str) -> Image.Image:
    pen = ImageDraw.Draw(page)
    for found in analyzer.analyze(page, ocr_kwargs={"lang": language}, language="en"):
        if found.entity_type not in KEPT:
            right, bottom = found.left + found.width, found.top + found.height
            box = (found.left - PADDING, found.top - PADDING, right + PADDING, bottom + PADDING)
            pen.rectangle(box, "black")
    return page


def upright_turn(page: Image.Image) -> int:
    """Anticlockwise."""
    return -int(pytesseract.image_to_osd(page, output_type="dict")["rotate"])


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main(bundle: Path, output: Path) -> None:
    os.environ["OMP_THREAD_LIMIT"] = "1"  # Tesseract's threads only spin.
    analyzer = ImageAnalyzerEngine(load_analyzer())
    started = cpu_seconds()
    for path in sorted(bundle.glob("*.truth.json")):
        # It is told each file's language, and which lie on their side.
        truth = json.loads(path.read_text())
        done = []
        for page in pages_of(bundle / truth["file"]):
            turn = upright_turn(page) if truth["form"] == "sideways" else 0
            upright = page.rotate(turn, expand=True)
            language = TESSERACT_LANGUAGES[truth["language"]]
            done.append(redact(analyzer, upright, language).rotate(-turn, expand=True))
        name = output / f"{Path(truth['file']).stem}.redacted.pdf"
        done[0].save(name, save_all=True, append_images=done[1:], resolution=DPI)
    print(cpu_seconds() - started)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""Records what the reference makes of a checkpoint, for `hushpage models verify --against`."""

import argparse
import base64
import hashlib
import io
import json
import tempfile
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from huggingface_hub import snapshot_download
from PIL import Image, ImageDraw, ImageFont

from tools.reference import gliner2_package, idefics3, qwen3_5
from tools.reference.texts import AWKWARD, EVERY_TASK, LABELS, prose

Case = dict[str, Any]
# One for each bucket, and then the sequence that would show state left over between two.
SIZES = [(700, 90), (600, 200), (900, 500), (500, 520), (480, 700), (420, 1000)]
SEQUENCE = [2, 5, 2]


def printed_line(size: tuple[int, int]) -> Image.Image:
    image = Image.new("RGB", size, (250, 244, 214))
    font = ImageFont.load_default(40)
    ImageDraw.Draw(image).text((14, 20), f"Garden {size[0]} water", font=font, fill=(20, 40, 130))
    return image


def as_png(image: Image.Image) -> bytes:
    image.save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def image_case(name: str, image: Image.Image, geometry: str, limit: int, result: Case) -> Case:
    inputs = {
        "name": name,
        "image": base64.b64encode(as_png(image)).decode(),
        "geometry": geometry,
        "max_tokens": limit,
    }
    return inputs | {key: result[key] for key in ("tokens", "text", "stop")}


def record_qwen(folder: Path, dtype: str, images: dict[str, Image.Image], limit: int) -> list[Case]:
    reference = qwen3_5.Reference(folder, getattr(torch, dtype))

    def case(name: str, image: Image.Image, geometry: str) -> Case:
        return image_case(
            f"{name}, {geometry}", image, geometry, limit, reference.read(image, geometry, limit)
        )

    cases = [case(f"{w}x{h}", printed_line((w, h)), "buckets") for w, h in SIZES]
    cases += [cases[i] | {"name": f"sequence, step {step + 1}"} for step, i in enumerate(SEQUENCE)]
    cases.append(case("500x150", printed_line((500, 150)), "natural"))
    return cases + [
        case(*item, geometry) for item in images.items() for geometry in ("buckets", "natural")
    ]


def record_idefics3(folder: Path, images: dict[str, Image.Image], limit: int) -> list[Case]:
    reference = idefics3.Reference(str(folder))
    cases = []
    for name, image in ({"a line": printed_line(SIZES[0])} | images).items():
        with tempfile.NamedTemporaryFile(suffix=".png") as file:
            Path(file.name).write_bytes(as_png(image))
            result = reference.read(Path(file.name), idefics3.PAGE_INSTRUCTION, limit)
        cases.append(image_case(name, image, "natural", limit, result))
    return cases


def record_gliner2(folder: Path) -> list[Case]:
    model = gliner2_package.load(folder)
    inputs: list[tuple[str, dict[str, Any]]] = [
        (text, {"entities": LABELS[:5]}) for text in AWKWARD
    ]
    inputs += [(prose(96), {"entities": LABELS}), (prose(40), EVERY_TASK), (prose(500), EVERY_TASK)]
    return [
        {
            "name": f"text {i + 1}",
            "text": text,
            "schema": schema,
            "result": gliner2_package.extract(model, text, schema),
        }
        for i, (text, schema) in enumerate(inputs)
    ]


def base_of(folder: Path) -> Path:
    """The folder of an adapter's base model, or else the same folder."""
    if not (folder / "adapter_config.json").exists():
        return folder
    adapter = peft.PeftConfig.from_pretrained(folder)
    if Path(adapter.base_model_name_or_path).is_dir():
        return Path(adapter.base_model_name_or_path)
    needed = ["config.json", "model*.safetensors*", "tokenizer*.json", "vocab.txt"]
    return Path(
        snapshot_download(
            adapter.base_model_name_or_path, revision=adapter.revision, allow_patterns=needed
        )
    )


def record_classifier(folder: Path, base: Path) -> list[Case]:
    labelled = folder if (folder / "config.json").exists() else base
    names = json.loads((labelled / "config.json").read_text())["id2label"]
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        base, id2label={int(key): name for key, name in names.items()}, dtype=torch.float32
    )
    if base != folder:
        peft.PeftModel.from_pretrained(model, folder)  # It changes the model's layers in place.
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    pipeline = transformers.pipeline(
        "token-classification", model.eval(), tokenizer=tokenizer, device="cpu"
    )
    cases: list[Case] = []
    for text in [*AWKWARD[2:], prose(45), prose(800)]:
        tags = pipeline.model.config.id2label
        lists: dict[str, list[Case]] = {
            tags[i].split("-", 1)[-1]: [] for i in sorted(tags) if tags[i] != "O"
        }
        for entity in pipeline(text, aggregation_strategy="max", stride=16):
            start, end = entity["start"], entity["end"]
            lists[entity["entity_group"]].append(
                {
                    "text": text[start:end],
                    "confidence": float(entity["score"]),
                    "start": start,
                    "end": end,
                }
            )
        cases.append(
            {"name": f"text {len(cases) + 1}", "text": text, "result": {"entities": lists}}
        )
    return cases


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "checkpoint", type=Path, help="a folder, as `hushpage models pull` prints it"
    )
    parser.add_argument("recording", type=Path)
    parser.add_argument(
        "--image",
        type=Path,
        action="append",
        default=[],
        help="one of your own to read too; it is copied in",
    )
    parser.add_argument("--dtype", choices=["float32", "bfloat16"], default="float32")
    parser.add_argument("--max-tokens", type=int, default=400)
    arguments = parser.parse_args()
    folder, limit = arguments.checkpoint, arguments.max_tokens
    base = base_of(folder)
    kind = json.loads((base / "config.json").read_text())["model_type"]
    if arguments.dtype != "float32" and kind != "qwen3_5":
        parser.error("only Qwen3.5 is recorded in bfloat16")
    images: dict[str, Image.Image] = {path.name: Image.open(path) for path in arguments.image}
    if kind == "qwen3_5":
        cases = record_qwen(folder, arguments.dtype, images, limit)
    elif kind == "idefics3":
        cases = record_idefics3(folder, images, limit)
    else:
        cases = record_gliner2(folder) if kind == "extractor" else record_classifier(folder, base)
    recording = {
        "format": "hushpage-recording",
        "version": 1,
        "reference": f"transformers {transformers.__version__}, torch {torch.__version__}",
        "dtype": arguments.dtype,
        "weights": {
            path.name: sha256_of(path)
            for path in sorted(
                [*base.glob("model*.safetensors"), *folder.glob("adapter*.safetensors")]
            )
        },
        "cases": cases,
    }
    arguments.recording.write_text(json.dumps(recording, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()

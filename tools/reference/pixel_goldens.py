"""Records what transformers' PP-OCRv6 and libfacedetection make of small pictures."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
import transformers
import yuface
from PIL import Image, ImageDraw, ImageFont


def print_of(text: str, size: tuple[int, int], em: int) -> Image.Image:
    image = Image.new("L", size, 240)
    ImageDraw.Draw(image).text((6, 6), text, 20, ImageFont.load_default(em))
    return image


def run(
    network: type[transformers.PreTrainedModel],
    folder: Path,
    image: Image.Image,
    mean: list[float],
    std: list[float],
) -> torch.Tensor:
    """The processors need torchvision, so this scales the pixels as their defaults do."""
    model, problems = network.from_pretrained(folder, output_loading_info=True)
    if any(problems.values()):
        raise SystemExit(f"{folder} does not fit transformers: {problems}")
    rgb = (np.asarray(image.convert("RGB")) / 255 - mean) / std
    pixels = torch.tensor(rgb[..., ::-1].copy(), dtype=torch.float32).permute(2, 0, 1)
    with torch.no_grad():
        return model.eval()(pixels[None]).last_hidden_state[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ppocr", type=Path)
    parser.add_argument("data", type=Path, help="the tests' folder, which has portrait.jpg")
    arguments = parser.parse_args()
    pictures = {
        "lines": print_of("Garden water\n2468 beans", (128, 64), 17),
        "line": print_of("Miller, 07/1988", (232, 48), 30),
        "face": Image.open(arguments.data / "portrait.jpg").resize((120, 104)),
    }
    bands = run(
        transformers.PPOCRV6SmallDetForObjectDetection,
        arguments.ppocr / "det",
        pictures["lines"],
        [0.406, 0.456, 0.485],
        [0.225, 0.224, 0.229],
    )
    recogniser = transformers.PPOCRV6SmallRecForTextRecognition
    steps = run(recogniser, arguments.ppocr / "rec", pictures["line"], [0.5], [0.5])
    processor = json.loads((arguments.ppocr / "rec/preprocessor_config.json").read_text())
    choices = steps.argmax(-1).tolist()
    scores, boxes, _ = yuface.detect(np.asarray(pictures["face"])[..., ::-1].copy())
    goldens = {
        "every_seventh_pixel": [round(value, 6) for value in bands.flatten()[::7].tolist()],
        "characters": [
            [processor["character_list"][choice], step, round(float(steps[step, choice]), 6)]
            for step, choice in enumerate(choices)
            if choice != 0 and choices[step - 1 : step] != [choice]
        ],
        "faces": [[int(score), *map(int, box)] for score, box in zip(scores, boxes, strict=True)],
    }
    folder = arguments.data / "pixels"
    folder.mkdir(exist_ok=True)
    (folder / "goldens.json").write_text(json.dumps(goldens) + "\n")
    for name, picture in pictures.items():
        (folder / f"{name}.raw").write_bytes(picture.tobytes())


if __name__ == "__main__":
    main()

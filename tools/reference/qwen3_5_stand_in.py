"""Writes a seeded Qwen3.5 checkpoint , and what the reference makes of it."""

import argparse
import hashlib
import json
import string
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
import torch
import transformers
from PIL import Image
from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil

from tools.reference.qwen3_5 import Reference

CONTROLS = ["<pad>", "<|im_start|>", "<|im_end|>", "<unk>", *(f"<spare{i}>" for i in range(5))]
CONTROLS += ["<|vision_start|>", "<|vision_end|>", "<|image_pad|>", "<|video_pad|>"]
ADDED = ["block", "<div", "</div>", "100", "1000", "10"]

# Per size: the vocabulary, the text model and the vision tower.
SIZES: dict[str, tuple[int, dict[str, int], dict[str, int]]] = {
    "tiny": (
        160,
        {
            "hidden_size": 32,
            "intermediate_size": 48,
            "num_hidden_layers": 8,
            "num_attention_heads": 2,
            "num_key_value_heads": 1,
            "linear_key_head_dim": 32,
            "linear_value_head_dim": 20,
            "linear_num_key_heads": 1,
            "linear_num_value_heads": 2,
        },
        {"depth": 2, "hidden_size": 32, "intermediate_size": 48, "num_heads": 2},
    ),
    "full": (
        65_425,
        {
            "hidden_size": 1024,
            "intermediate_size": 3584,
            "num_hidden_layers": 24,
            "num_attention_heads": 8,
            "num_key_value_heads": 2,
            "linear_key_head_dim": 128,
            "linear_value_head_dim": 128,
            "linear_num_key_heads": 16,
            "linear_num_value_heads": 16,
        },
        {"depth": 12, "hidden_size": 768, "intermediate_size": 3072, "num_heads": 12},
    ),
}
# Sizes in pixels: one image in each bucket, then two in the natural geometry.
READINGS = [
    ("buckets", size)
    for size in [(700, 90), (500, 170), (1300, 900), (210, 200), (300, 420), (100, 333)]
]
READINGS += [("natural", (192, 320)), ("natural", (530, 400))]
# On each threshold and just below it, the smallest, the longest, and ties in rounding.
SHAPES = [("buckets", (width - less, 100)) for width in (500, 250, 130, 77, 50) for less in (0, 1)]
SHAPES += [("buckets", size) for size in [(1, 1), (9000, 2), (2, 9000), (2048, 5), (1024, 128)]]
SHAPES += [("natural", size) for size in [(1, 1), (400, 2), (336, 368), (271, 257), (32, 6400)]]


def picture(width: int, height: int) -> Image.Image:
    """Colours that differ in every channel. The C++ tests compute the same."""
    y, x, channel = np.indices((height, width, 3))
    values = (x * (3 + channel) + y * (7 - 2 * channel)) ^ (x // 9 * (y // 5) * (channel + 1))
    return Image.fromarray((values % 256).astype(np.uint8))


def write_tokenizer(folder: Path, size: int) -> None:
    characters = [*string.printable[:95], "\n", *map(chr, range(0x621, 0x63B)), "\u200c"]
    characters += [chr(0x20000 + i) for i in range(size - len(CONTROLS + ADDED + characters))]
    vocabulary = {piece: i for i, piece in enumerate(CONTROLS + ADDED + characters)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, unk_token="<unk>"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Split(tokenizers.Regex("."), "isolated")
    tokenizer.decoder = tokenizers.decoders.Fuse()
    tokenizer.add_special_tokens(CONTROLS)
    tokenizer.add_tokens(ADDED)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def draw(name: str, shape: torch.Size, generator: torch.Generator) -> torch.Tensor:
    """PyTorch's own initialisation makes the model repeat one token."""
    values = torch.randn(shape, generator=generator)
    if name.endswith("A_log"):
        return torch.rand(shape, generator=generator) * np.log(0.01)
    if name.endswith("dt_bias"):
        return values / 2 - 1
    if name.endswith("bias"):
        return values / 10
    if len(shape) == 1:
        is_plain = "visual" in name or "linear_attn" in name
        return values / 5 + (1 if is_plain else 0.5 if "self_attn" in name else 0)
    if "pos_embed" in name:
        return values / 2
    return values * (2 if "embed_tokens" in name else 1) / values[0].numel() ** 0.5


def write_checkpoint(folder: Path, size: str) -> None:
    vocabulary, text, vision = SIZES[size]
    rope = {
        "rope_type": "default",
        "rope_theta": 1e7,
        "partial_rotary_factor": 0.25,
        "mrope_interleaved": True,
        "mrope_section": [11, 11, 10],
    }
    config = transformers.Qwen3_5Config(
        text_config={
            **text,
            "vocab_size": vocabulary,
            "head_dim": 256,
            "rope_parameters": rope,
            "tie_word_embeddings": True,
        },
        vision_config={**vision, "out_hidden_size": text["hidden_size"]},
        tie_word_embeddings=True,
        vision_start_token_id=9,
        vision_end_token_id=10,
        image_token_id=11,
        video_token_id=12,
    )
    model = transformers.Qwen3_5ForConditionalGeneration(config)
    generator = torch.Generator().manual_seed(6)
    for name, parameter in model.named_parameters():
        parameter.data = draw(name, parameter.shape, generator).bfloat16()
    model.generation_config.eos_token_id = 2
    model.generation_config.pad_token_id = 0
    model.save_pretrained(folder)
    write_tokenizer(folder, vocabulary)
    Qwen2VLImageProcessorPil(
        size={"shortest_edge": 65_536, "longest_edge": 16_777_216},
        patch_size=16,
        image_mean=[0.5] * 3,
        image_std=[0.5] * 3,
    ).save_pretrained(folder)


def goldens(folder: Path) -> dict[str, Any]:
    reference = Reference(folder)

    def reading(geometry: str, size: tuple[int, int]) -> dict[str, Any]:
        result = reference.read(picture(*size), geometry, max_tokens=12)
        logits = [[round(value, 5) for value in row] for row in result["logits"].tolist()]
        return result | {"geometry": geometry, "size": size, "logits": logits}

    def shape(geometry: str, size: tuple[int, int]) -> dict[str, Any]:
        pixels, grid = reference.pixels(picture(*size), geometry)
        digest = hashlib.sha256(pixels.astype("<f4").tobytes()).hexdigest()
        return {
            "geometry": geometry,
            "size": size,
            "canvas": f"{grid[2] * 16}x{grid[1] * 16}",
            "sha256": digest,
        }

    readings = [reading(*case) for case in READINGS]
    reference.model.generation_config.eos_token_id = [2, readings[0]["tokens"][6]]
    text = "a 100 10001 blocks\n\nسلام\n<div>€"
    return {
        "readings": readings,
        "ending": reading(*READINGS[0]),
        "shapes": [shape(*case) for case in READINGS + SHAPES],
        "encoded": {
            "text": text,
            "tokens": reference.tokenizer(text, add_special_tokens=False).input_ids,
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    write_checkpoint(arguments.folder, arguments.size)
    content = json.dumps(goldens(arguments.folder), ensure_ascii=False, separators=(",", ":"))
    (arguments.folder / "goldens.json").write_text(content + "\n")


if __name__ == "__main__":
    main()

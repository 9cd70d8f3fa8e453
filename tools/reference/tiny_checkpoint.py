"""Makes a tiny seeded checkpoint of granite-docling's architecture, and the reference's results.

    python -m tools.reference.tiny_checkpoint FOLDER

Its sizes are no multiples of a vector, so that the kernels' edges are exercised.
"""

import hashlib
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from tools.reference.granite_stand_in import control_tokens, save_processor, seeded_model
from tools.reference.idefics3 import PAGE_INSTRUCTION, Reference

TILE = 32
POSITIONS = 8192
GENERATED_TOKENS = 300  # Past the 256 positions of a cache block.
SAMPLES = [
    PAGE_INSTRUCTION,
    "user\n\nassistant <loc_155><loc_233> it's they'LL we've",
    "  two  spaces,\ttab, no\u00a0break, line\r\nend   \n\n\n",
    "Zürich 12,345.60 € ½ ٣٤ سلام\u200cها 文档 😀 e\u0301",
    "a" * 41 + " " + "." * 37,
    "<text>spelled</doctag> <image><image <|end_of_text|>",
]
# Wide, tall, square, smaller than a tile, one pixel, and shapes that reverse Pillow's two passes.
PAGE_SIZES = [(131, 77), (50, 171), (64, 64), (9, 5), (1, 1), (40, 400), (700, 20), (96, 33)]


def make_tokenizer() -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(
        SAMPLES, trainers.BpeTrainer(vocab_size=350, initial_alphabet=alphabet, show_progress=False)
    )
    tokenizer.add_special_tokens(control_tokens(3))
    return tokenizer


def save_checkpoint(folder: Path, tokenizer: Tokenizer) -> None:
    end = tokenizer.token_to_id("<|end_of_text|>")
    config = transformers.Idefics3Config(
        vision_config={
            "hidden_size": 42,
            "intermediate_size": 70,
            "num_hidden_layers": 2,
            "num_attention_heads": 3,
            "image_size": TILE,
            "patch_size": 4,
        },
        text_config={
            "model_type": "llama",
            "hidden_size": 54,
            "intermediate_size": 74,
            "num_hidden_layers": 3,
            "num_attention_heads": 6,
            "num_key_value_heads": 2,
            "head_dim": 12,
            "vocab_size": tokenizer.get_vocab_size(),
            "max_position_embeddings": POSITIONS,
            "rms_norm_eps": 1e-5,
            "rope_parameters": {"rope_type": "default", "rope_theta": 100000.0},
            "pad_token_id": end,
        },
        scale_factor=4,
        image_token_id=tokenizer.token_to_id("<image>"),
        pad_token_id=end,
        tie_word_embeddings=True,
    )
    seeded_model(config).save_pretrained(folder)
    save_processor(folder, tokenizer, config, 3 * TILE)


def noise_page(width: int, height: int) -> Image.Image:
    """The C++ tests make the same pixels. Half of them are 0 or 255, to make Lanczos overshoot."""
    index = np.arange(width * height * 3, dtype=np.uint64)
    mixed = ((index * index * 2654435761 >> 13) % 512).astype(np.int64)
    return Image.fromarray(np.clip(mixed - 128, 0, 255).astype(np.uint8).reshape(height, width, 3))


def record_layers(reference: Reference, page: Image.Image) -> dict[str, Any]:
    """Each module's output for the page's prompt; for the vision tower, of the first tile."""
    recorded: dict[str, Any] = {}

    def keep(name: str) -> Callable[..., None]:
        def hook(_module: object, _inputs: object, output: torch.Tensor) -> None:
            recorded[name] = output[0].contiguous().clone()

        return hook

    inner = reference.model.model
    modules = {
        "vision.embeddings": inner.vision_model.embeddings,
        **{f"vision.{i}": layer for i, layer in enumerate(inner.vision_model.encoder.layers)},
        "vision.norm": inner.vision_model.post_layernorm,
        "connector": inner.connector,
        **{f"text.{i}": layer for i, layer in enumerate(inner.text_model.layers)},
        "text.norm": inner.text_model.norm,
    }
    hooks = [module.register_forward_hook(keep(name)) for name, module in modules.items()]
    with torch.no_grad():
        output = reference.model(
            **reference.prepare(page, PAGE_INSTRUCTION), output_hidden_states=True
        )
    for hook in hooks:
        hook.remove()
    recorded["text.input"] = output.hidden_states[0][0].clone()
    recorded["last_logits"] = output.logits[0, -1:].clone()
    return recorded


def record_tiling(reference: Reference, width: int, height: int) -> dict[str, Any]:
    inputs = reference.prepare(noise_page(width, height), PAGE_INSTRUCTION)
    tiles = (inputs["pixel_values"][0].permute(0, 2, 3, 1) * 127.5 + 127.5).round().byte()
    return {
        "width": width,
        "height": height,
        "sha256": hashlib.sha256(tiles.contiguous().numpy().tobytes()).hexdigest(),
        "prompt": inputs["input_ids"][0].tolist(),
    }


def record_tokenizer(tokenizer: Tokenizer, text: str) -> dict[str, Any]:
    as_template = tokenizer.encode(text).ids
    tokenizer.encode_special_tokens = True
    as_text = tokenizer.encode(text).ids
    tokenizer.encode_special_tokens = False
    splitting = Tokenizer.from_str(tokenizer.to_str())
    digits = pre_tokenizers.Digits(individual_digits=True)
    splitting.pre_tokenizer = pre_tokenizers.Sequence([digits, tokenizer.pre_tokenizer])
    return {
        "text": text,
        "as_template": as_template,
        "as_text": as_text,
        "digits_apart": splitting.encode(text).ids,
    }


def record_generation(reference: Reference, instruction: str, tokens: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "noise.png"
        noise_page(*PAGE_SIZES[0]).save(path)
        generation = reference.read(path, instruction, tokens)
    if min(generation["margins"]) < 1e-3:
        sys.exit("The run has a tie, which excuses a difference. Choose another seed.")
    del generation["seconds"], generation["instruction"]
    return generation


def record_last_positions(reference: Reference) -> dict[str, Any]:
    """A prompt that leaves room for 20 tokens. Each tilde is a token."""
    without = reference.prepare(noise_page(*PAGE_SIZES[0]), "")["input_ids"].shape[1]
    tildes = POSITIONS - 20 - without
    return {"tildes": tildes, **record_generation(reference, "~" * tildes, 20)}


def main(folder: Path) -> None:
    tokenizer = make_tokenizer()
    save_checkpoint(folder, tokenizer)
    reference = Reference(str(folder))
    page = noise_page(*PAGE_SIZES[0])
    expected = folder / "expected"
    expected.mkdir(exist_ok=True)
    save_file(record_layers(reference, page), expected / "layers.safetensors")
    results = {
        "generation": record_generation(reference, PAGE_INSTRUCTION, GENERATED_TOKENS),
        "last_positions": record_last_positions(reference),
        "tiling": [record_tiling(reference, *size) for size in PAGE_SIZES],
        "tokenizer": [record_tokenizer(tokenizer, text) for text in SAMPLES],
    }
    (expected / "results.json").write_text(json.dumps(results) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

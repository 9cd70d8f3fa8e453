"""Surya 2 and Bina under transformers, in both geometries."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from PIL import Image
from transformers.models.qwen2_vl.image_processing_pil_qwen2_vl import Qwen2VLImageProcessorPil

TRANSCRIPT = (
    "OCR this image. Return only the exact text visible in the image, preserving Persian, "
    "numbers, line breaks, and punctuation. Do not explain."
)
# Surya 2 itself knows only these. hushpage tells it by its folder's name, as this does.
HTML_PROMPTS = {
    "buckets": "OCR this block image to HTML.",
    "natural": "OCR this image to HTML. Each block is a div with data-label and data-bbox "
    "(x0 y0 x1 y1, normalized 0-1000).",
}
# The least ratio of width to height, and the canvas.
BUCKETS = [
    (5.0, (1024, 128)),
    (2.5, (1024, 256)),
    (1.3, (1024, 512)),
    (0.77, (768, 768)),
    (0.5, (768, 1024)),
    (0.0, (512, 1024)),
]


def into_bucket(image: Image.Image) -> Image.Image:
    width, height = next(size for least, size in BUCKETS if image.width / image.height >= least)
    scale = min(width / image.width, height / image.height)
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    canvas = Image.new("RGB", (width, height), "white")
    fitted = image.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    canvas.paste(fitted, ((width - size[0]) // 2, (height - size[1]) // 2))
    return canvas


def on_white(image: Image.Image) -> Image.Image:
    ground = Image.new("RGBA", image.size, "white")
    return Image.alpha_composite(ground, image.convert("RGBA")).convert("RGB")


class Reference:
    """The Auto classes would silently put another tokenizer and another resize in their place."""

    def __init__(self, folder: Path, dtype: torch.dtype = torch.float32) -> None:
        named = folder.absolute()
        named = named.parent.parent if named.parent.name == "snapshots" else named
        self.is_surya = "surya-ocr" in named.name.lower()
        self.tokenizer = transformers.TokenizersBackend(
            tokenizer_file=str(folder / "tokenizer.json")
        )
        self.processor = Qwen2VLImageProcessorPil.from_pretrained(folder)
        self.model = transformers.Qwen3_5ForConditionalGeneration.from_pretrained(
            folder, dtype=dtype
        ).eval()

    def pixels(self, image: Image.Image, geometry: str) -> tuple[NDArray[np.float32], list[int]]:
        prepared = into_bucket(image) if geometry == "buckets" else on_white(image)
        features = self.processor(prepared, return_tensors="np")
        return features["pixel_values"], features["image_grid_thw"][0].tolist()

    def read(
        self, image: Image.Image, geometry: str, max_tokens: int, **options: object
    ) -> dict[str, Any]:
        pixels, grid = self.pixels(image, geometry)
        pads = "<|image_pad|>" * (len(pixels) // 4)
        instruction = HTML_PROMPTS[geometry] if self.is_surya else TRANSCRIPT
        prompt = f"<|im_start|>user\n<|vision_start|>{pads}<|vision_end|>{instruction}"
        prompt += "<|im_end|>\n<|im_start|>assistant\n"
        ids = torch.tensor([self.tokenizer(prompt, add_special_tokens=False).input_ids])
        result = self.model.generate(
            input_ids=ids,
            attention_mask=torch.ones_like(ids),
            mm_token_type_ids=(ids == self.model.config.image_token_id).int(),
            pixel_values=torch.tensor(pixels),
            image_grid_thw=torch.tensor([grid]),
            do_sample=False,
            max_new_tokens=max_tokens,
            output_logits=True,
            return_dict_in_generate=True,
            **options,
        )
        tokens = result.sequences[0, ids.shape[1] :].tolist()
        return {
            "prompt": ids[0].tolist(),
            "tokens": tokens,
            "text": self.tokenizer.decode(tokens, skip_special_tokens=True),
            "stop": "end"
            if tokens[-1] in np.ravel(self.model.generation_config.eos_token_id)
            else "token_limit",
            "logits": torch.cat(result.logits),
        }

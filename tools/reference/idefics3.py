"""The pinned reference: transformers in FP32, with the PIL processor and the cache turned on.

python -m tools.reference.idefics3 IMAGE > NAME.json    # a golden for tools.parity
"""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image

GRANITE_DOCLING = "ibm-granite/granite-docling-258M"
PAGE_INSTRUCTION = "Convert this page to docling."


def open_page(path: Path) -> Any:  # noqa: ANN401
    """An image, or a PDF's first page at 144 dpi."""
    if path.suffix == ".pdf":
        import pypdfium2  # Here, since a GPU's machine may have only PyTorch and transformers.

        return pypdfium2.PdfDocument(path)[0].render(scale=2).to_pil()
    return Image.open(path)


class Reference:
    def __init__(
        self, checkpoint: str, device: str = "cpu", dtype: torch.dtype = torch.float32
    ) -> None:
        self.processor = transformers.AutoProcessor.from_pretrained(checkpoint, backend="pil")
        self.model = (
            transformers.Idefics3ForConditionalGeneration.from_pretrained(checkpoint, dtype=dtype)
            .to(device)
            .eval()
        )

    def prepare(self, image: Image.Image, instruction: str) -> Any:  # noqa: ANN401
        content = [{"type": "image"}, {"type": "text", "text": instruction}]
        prompt = self.processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        return self.processor(text=prompt, images=[image], return_tensors="pt")

    def read(self, path: Path, instruction: str, max_tokens: int) -> dict[str, Any]:
        """A golden. `margins` gives each token's lead over the runner-up."""
        started = time.perf_counter()
        inputs = self.prepare(open_page(path), instruction).to(self.model.device)
        tokenizer = self.processor.tokenizer
        ends = [
            self.model.generation_config.eos_token_id,
            tokenizer.convert_tokens_to_ids("</doctag>"),
        ]
        output = self.model.generate(
            **inputs,
            max_new_tokens=max_tokens,
            do_sample=False,
            use_cache=True,
            eos_token_id=ends,
            output_logits=True,
            return_dict_in_generate=True,
        )
        seconds = time.perf_counter() - started
        prompt_tokens = inputs["input_ids"].shape[1]
        tokens = output.sequences[0, prompt_tokens:].tolist()
        best_two = [logits[0].topk(2).values.tolist() for logits in output.logits]
        return {
            "image": path.name,
            "instruction": instruction,
            "reference": f"transformers {transformers.__version__}, FP32, PIL processor",
            "tiles": inputs["pixel_values"].shape[1],
            "prompt_tokens": prompt_tokens,
            "stop": "end" if tokens[-1] in ends else "token_limit",
            "text": tokenizer.decode(tokens, clean_up_tokenization_spaces=False),
            "tokens": tokens,
            "margins": [round(first - second, 4) for first, second in best_two],
            "seconds": round(seconds, 2),
        }

    def predict(self, path: Path, instruction: str, tokens: list[int]) -> list[int]:
        """What it would write in the place of each token, after the ones before."""
        inputs = self.prepare(open_page(path), instruction).to(self.model.device)
        fed = torch.tensor([tokens[:-1]], device=self.model.device)
        inputs["input_ids"] = torch.cat([inputs["input_ids"], fed], dim=1)
        del inputs["attention_mask"]
        with torch.no_grad():
            logits = self.model(**inputs, logits_to_keep=len(tokens)).logits
        return list(logits[0].argmax(-1).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("--checkpoint", default=GRANITE_DOCLING)
    parser.add_argument("--instruction", default=PAGE_INSTRUCTION)
    parser.add_argument("--max-tokens", type=int, default=2600)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    if arguments.threads:
        torch.set_num_threads(arguments.threads)
    reference = Reference(arguments.checkpoint)
    print(json.dumps(reference.read(arguments.image, arguments.instruction, arguments.max_tokens)))


if __name__ == "__main__":
    main()

"""Writes a tiny XLM-RoBERTa encoder, and a seeded adapter on it that uses PEFT's options."""

import argparse
import json
from pathlib import Path

import peft
import torch
import transformers

from tools.reference.stand_ins import TINY, draw_weights, published_tokenizer

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]


def write_encoder(folder: Path) -> None:
    pieces = published_tokenizer("FacebookAI/xlm-roberta-base")["model"]["vocab"]
    letters = [
        piece for piece in pieces[TINY.pieces :] if len(piece[0]) == 1 and piece[0].isascii()
    ]
    vocabulary = [tuple(piece) for piece in pieces[: TINY.pieces] + letters]
    tokenizer = transformers.XLMRobertaTokenizer(vocab=vocabulary, model_max_length=128)
    config = transformers.XLMRobertaConfig(
        vocab_size=len(tokenizer), max_position_embeddings=130, type_vocab_size=1, **TINY.config()
    )
    model = transformers.XLMRobertaModel(config, add_pooling_layer=False)
    draw_weights(model, seed=6)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    path = folder / "tokenizer.json"  # Without its indentation.
    path.write_text(json.dumps(json.loads(path.read_text()), ensure_ascii=False) + "\n")


def write_adapter(folder: Path, base: Path) -> None:
    torch.manual_seed(7)
    model = transformers.AutoModelForTokenClassification.from_pretrained(base, num_labels=len(TAGS))
    model.classifier.weight.data *= 15
    config = peft.LoraConfig(
        task_type="TOKEN_CLS",
        r=4,
        lora_alpha=3,
        target_modules=["query", "value", "intermediate.dense"],
        rank_pattern={"value": 2},
        alpha_pattern={"layer.1.attention.self.query": 1},
        use_rslora=True,
        bias="all",
        init_lora_weights=False,
    )
    adapted = peft.get_peft_model(model, config)
    for name, parameter in adapted.named_parameters():
        if name.endswith("bias"):
            parameter.data += torch.randn(parameter.shape) / 10
    adapted.save_pretrained(folder)
    (folder / "README.md").unlink()
    (folder / "config.json").write_text(json.dumps({"id2label": dict(enumerate(TAGS))}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    write_encoder(data / "tiny-xlm-roberta")
    write_adapter(data / "tiny-lora", data / "tiny-xlm-roberta")


if __name__ == "__main__":
    main()

"""Seeded checkpoints of the text models, for where the published weights cannot be had.

PyTorch's own initialisation hides faults: with it, a missing position term moves a score by less
than 1e-5. These weights keep every term of the network in play.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from gliner2 import GLiNER2
from gliner2.model import ExtractorConfig
from huggingface_hub import hf_hub_download

from tools.reference import gliner2_package
from tools.reference.texts import LABELS, prose

CONTROLS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
# mDeBERTa-v3-base, without its sizes.
DEBERTA: dict[str, Any] = {
    "legacy": True,
    "max_position_embeddings": 512,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "position_buckets": 256,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}


@dataclass(frozen=True)
class Size:
    pieces: int
    layers: int
    width: int
    heads: int
    hidden: int

    def config(self) -> dict[str, Any]:
        return {
            "num_hidden_layers": self.layers,
            "hidden_size": self.width,
            "num_attention_heads": self.heads,
            "intermediate_size": self.hidden,
        }


TINY = Size(pieces=1500, layers=2, width=32, heads=2, hidden=64)
FULL = Size(pieces=250_101, layers=12, width=768, heads=12, hidden=3072)


def published_tokenizer(repository: str) -> dict[str, Any]:
    return dict(json.loads(Path(hf_hub_download(repository, "tokenizer.json")).read_text()))


def unigram_tokenizer(pieces: int, **options: object) -> transformers.TokenizersBackend:
    """XLM-RoBERTa's most frequent pieces and its ASCII characters, under DeBERTa's controls."""
    source = published_tokenizer("FacebookAI/xlm-roberta-base")["model"]["vocab"][4:-1]
    ranked = sorted(source, key=lambda item: not (len(item[0]) == 1 and item[0].isascii()))
    vocabulary = [(name, 0.0) for name in CONTROLS] + [tuple(item) for item in ranked]
    vocabulary += [(f"<extra_id_{i}>", 0.0) for i in range(pieces - len(vocabulary))]
    return transformers.DebertaV2Tokenizer(vocab=vocabulary[:pieces], unk_id=3, **options)


def draw_weights(model: torch.nn.Module, seed: int) -> None:
    generator = torch.Generator().manual_seed(seed)
    for name, parameter in model.named_parameters():
        values = torch.randn(parameter.shape, generator=generator)
        if parameter.dim() == 1:
            values = values / 10 + name.endswith("LayerNorm.weight")
        elif not name.endswith(("embeddings.weight", "pos_embedding.weight")):
            # Without sharp attention and weak outputs, all labels would score alike.
            gain = 2 if "query" in name or "key" in name else 0.3 if "output.dense" in name else 1
            values *= gain / parameter.shape[1] ** 0.5
        parameter.data = values


def calibrate(model: GLiNER2) -> None:
    """Spreads the span logits by 2, with a few percent of them above 0."""
    schema = {"entities": LABELS[:8]}
    last = model.span_rep.span_rep_layer.out_project[3]
    projector = model.count_embed.projector[2]

    def logits() -> torch.Tensor:
        raw = gliner2_package.network_outputs(model, prose(80), schema)[1][0]
        return raw[raw.isfinite()]

    # One dimension becomes a constant: 1 in every query, and the shift in every span.
    last.weight.data[0] = last.bias.data[0] = projector.weight.data[0] = 0
    projector.bias.data[0] = 1
    scale = 2 / logits().std()
    last.weight.data *= scale
    last.bias.data *= scale
    last.bias.data[0] = -logits().quantile(0.97)


def write_gliner2(folder: Path, size: Size) -> None:
    model = GLiNER2(
        ExtractorConfig(model_name="microsoft/mdeberta-v3-base", max_width=8),
        encoder_config=transformers.DebertaV2Config(vocab_size=8, **DEBERTA, **size.config()),
        tokenizer=unigram_tokenizer(size.pieces),
    ).eval()
    draw_weights(model, seed=4)
    # Three steps, so that records and relations use the GRU.
    model.count_pred[2].bias.data[3] += 10
    calibrate(model)
    model.save_pretrained(str(folder))


def classifier_tokenizer(family: str) -> transformers.TokenizersBackend:
    if family == "deberta":
        return unigram_tokenizer(TINY.pieces, model_max_length=128)
    if family == "bert":
        lines = Path(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt")).read_text()
        pieces = [piece for piece in lines.split("\n") if not piece.startswith("[unused")]
        kept = pieces[:1600] + [p for p in pieces[1600:] if p.startswith("##") and len(p) == 3]
        vocabulary = {piece: index for index, piece in enumerate(kept)}
        return transformers.BertTokenizer(vocab=vocabulary, model_max_length=128)
    source = published_tokenizer("FacebookAI/roberta-base")["model"]
    merges = [tuple(merge.split(" ")) for merge in source["merges"][:900]]
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *(p for p in source["vocab"] if len(p) == 1)]
    vocabulary = {piece: i for i, piece in enumerate(pieces + [a + b for a, b in merges])}
    return transformers.RobertaTokenizer(
        vocab=vocabulary, merges=merges, add_prefix_space=True, model_max_length=128
    )


def write_classifier(folder: Path, family: str) -> None:
    tokenizer = classifier_tokenizer(family)
    tags = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "DATE"]
    kinds: dict[str, tuple[str, dict[str, Any]]] = {
        "bert": ("bert", {"max_position_embeddings": 128}),
        "roberta": ("roberta", {"max_position_embeddings": 130, "type_vocab_size": 1}),
        "deberta": ("deberta-v2", DEBERTA | {"position_buckets": 32}),
    }
    model_type, options = kinds[family]
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        id2label=dict(enumerate(tags)),
        **options,
        **TINY.config(),
    )
    model = transformers.AutoModelForTokenClassification.from_config(config)
    draw_weights(model, seed=5)
    model.classifier.weight.data *= 2
    model.classifier.bias.data[0] += 3
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the full-size GLiNER2 stand-in.")
    parser.add_argument("folder", type=Path)
    write_gliner2(parser.parse_args().folder, FULL)


if __name__ == "__main__":
    main()

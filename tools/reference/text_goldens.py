"""Writes the tiny text checkpoints, and what the reference makes of them and of bert-base-NER."""

import argparse
import base64
import json
import warnings
from pathlib import Path
from typing import Any

import sentencepiece
import transformers
from gliner2 import GLiNER2
from sentencepiece import sentencepiece_model_pb2

from tools.reference import gliner2_package, stand_ins
from tools.reference.texts import AWKWARD, EVERY_TASK, LABELS, SENTENCES, prose

REAL_CLASSIFIER = "dslim/bert-base-NER"


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n")


def extractions(model: GLiNER2, cases: list[tuple[str, dict[str, Any]]]) -> list[dict[str, Any]]:
    return [
        {"text": text, "schema": schema, "result": gliner2_package.extract(model, text, schema)}
        for text, schema in cases
    ]


def gliner2_goldens(folder: Path) -> dict[str, Any]:
    model = gliner2_package.load(folder)
    one_label = {"entities": ["person"]}
    few_labels = {"entities": ["person", "email", "bank account"]}
    scored = [(text, one_label) for text in AWKWARD]
    scored += [(SENTENCES[0], EVERY_TASK), (prose(320), one_label)]
    extracted = [(text, few_labels) for text in AWKWARD]
    extracted += [(SENTENCES[1], {"entities": LABELS}), (prose(40), EVERY_TASK)]
    extracted += [(prose(640) + " 😀 é", EVERY_TASK), (prose(900), few_labels)]
    goldens = {
        "scores": [
            {"text": text, "schema": schema} | gliner2_package.scores(model, text, schema)
            for text, schema in scored
        ],
        "extractions": extractions(model, extracted),
    }
    bias = model.count_pred[2].bias.data
    for count in (0, 1):
        bias[count] += 100
        goldens[f"count {count}"] = extractions(model, [(prose(40), EVERY_TASK)])
        bias[count] -= 100
    return goldens


def placed_tokens(tokenizer: transformers.TokenizersBackend, text: str) -> list[list[int]]:
    encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
    return [[i, *place] for i, place in zip(encoded.input_ids, encoded.offset_mapping, strict=True)]


def classifier_goldens(name: str, long_words: int) -> list[dict[str, Any]]:
    pipeline = transformers.pipeline("token-classification", name, device="cpu")
    cases = [(text, "max") for text in [*AWKWARD[2:], prose(long_words)]]
    cases += [(prose(45), strategy) for strategy in ("simple", "first", "max", "average")]
    return [
        {
            "text": text,
            "aggregation": strategy,
            "tokens": placed_tokens(pipeline.tokenizer, text),
            "entities": [
                [entity["entity_group"], entity["start"], entity["end"], float(entity["score"])]
                for entity in pipeline(text, aggregation_strategy=strategy, stride=16)
            ],
        }
        for text, strategy in cases
    ]


def character_map_goldens() -> dict[str, Any]:
    """A tokenizer with a small precompiled map; the published ones take 300 kB."""
    rules = {"ﬁ": "fi", "Ａ": "A", "\n": " ", "\u00a0": " ", "e\u0301": "é", "½": "1/2", "ß": "ss"}
    normalizer = sentencepiece.SentencePieceNormalizer(norm_map=list(rules.items()))
    specification = normalizer.serialized_normalizer_spec()

    charsmap = sentencepiece_model_pb2.NormalizerSpec.FromString(specification).precompiled_charsmap
    tokenizer = stand_ins.unigram_tokenizer(
        stand_ins.TINY.pieces, _spm_precompiled_charsmap=charsmap
    )
    return {
        "normalizer": {
            "type": "Precompiled",
            "precompiled_charsmap": base64.b64encode(charsmap).decode(),
        },
        "cases": [{"text": text, "tokens": placed_tokens(tokenizer, text)} for text in AWKWARD],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    warnings.simplefilter("ignore")

    folder = data / "tiny-gliner2"
    stand_ins.write_gliner2(folder, stand_ins.TINY)
    write_json(folder / "goldens.json", gliner2_goldens(folder))
    for family in ("bert", "roberta", "deberta"):
        folder = data / f"tiny-{family}"
        stand_ins.write_classifier(folder, family)
        write_json(folder / "goldens.json", classifier_goldens(str(folder), 150))
    write_json(data / "character-map.json", character_map_goldens())
    write_json(data / "bert-base-NER.json", classifier_goldens(REAL_CLASSIFIER, 800))
    for name in ("gliner2", "bert", "roberta", "deberta"):  # Without their indentation.
        path = data / f"tiny-{name}/tokenizer.json"
        write_json(path, json.loads(path.read_text()))


if __name__ == "__main__":
    main()

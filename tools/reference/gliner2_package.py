"""The `gliner2` package, called as `hushpage extract` mirrors it."""

from pathlib import Path
from typing import Any

import torch
from gliner2 import GLiNER2
from gliner2.inference.schema import Schema

WINDOW_WORDS = 384


def load(folder: Path) -> GLiNER2:
    return GLiNER2.from_pretrained(str(folder)).eval()


def extract(model: GLiNER2, text: str, schema: dict[str, Any], threshold: float = 0.5) -> object:
    is_long = len(list(model.processor.word_splitter(text))) > WINDOW_WORDS
    call = model.extract_long if is_long else model.extract
    return call(
        text, Schema.from_dict(schema), threshold, include_confidence=True, include_spans=True
    )


def network_outputs(model: GLiNER2, text: str, schema: dict[str, Any]) -> tuple[list[int], Any]:
    """The input's tokens, and each group's logits by step, field, word and width."""
    batch = model.processor.collate_fn_inference([(text, Schema.from_dict(schema).build())])
    with torch.no_grad():
        states = model.processor.extract_embeddings_from_batch(
            model.encode_tokens(batch, None), batch.input_ids, batch
        )
        logits, _ = model._compute_direct_span_logits_batched(batch, *states)
    return batch.input_ids[0].tolist(), logits[0]


def scores(model: GLiNER2, text: str, schema: dict[str, Any]) -> dict[str, Any]:
    """The tokens of a text of one window, and the score of every span, query by query."""
    tokens, groups = network_outputs(model, text, schema)
    logits = torch.cat([group.flatten() for group in groups if group is not None])
    spans = logits[logits.isfinite()].sigmoid().tolist()
    return {"tokens": tokens, "spans": [round(score, 7) for score in spans]}

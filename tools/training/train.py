"""Trains the default detector: a LoRA adapter and a head on a small multilingual encoder."""

import argparse
import json
import random
import time
from pathlib import Path

import torch
from faker import Faker
from huggingface_hub import hf_hub_download
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import BertForTokenClassification

from tools.training import sources
from tools.training.documents import PHRASES, Language
from tools.training.examples import TAGS, Example
from tools.training.merged import merge_at_each_step
from tools.training.windows import Labelled, made_up_texts, real_texts, windows_of

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FIRST, PADDING, LAST = 0, 1, 2
# The highest that keeps the adapter under 4 MB.
RANK = 22
BATCH_TOKENS = 1024
LEARNING_RATE = 1e-3

Window = list[Labelled]


def all_windows(corpus: Path, downloads: Path, count: int, dice: random.Random) -> list[Window]:
    tokenizer = Tokenizer.from_file(hf_hub_download(BASE, "tokenizer.json", revision=REVISION))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    sets = {s: sources.load(s, corpus, downloads)[0] for s in (*sources.CORPUS, *sources.PUBLIC)}
    languages = {}
    for code in sorted(path.stem for path in PHRASES.glob("??.toml")):
        own: list[Example] = [e for s, each in sets.items() if s.name[:2] == code for e in each]
        languages[code] = Language(code, own, dice)
    streams = [(s.share, real_texts(each, languages[s.name[:2]])) for s, each in sets.items()]
    streams += [(language.share, made_up_texts(language)) for language in languages.values()]
    total = sum(share for share, _ in streams)
    return [
        window
        for share, texts in streams
        for window in windows_of(texts, int(count * share / total), tokenizer, dice)
    ]


def batches_of(windows: list[Window], dice: random.Random) -> list[list[Window]]:
    """Windows of like length go together, so that little is padded."""
    dice.shuffle(windows)
    batches: list[list[Window]] = [[]]
    for window in sorted(windows, key=len):
        if (len(batches[-1]) + 1) * (len(window) + 2) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(window)
    dice.shuffle(batches)
    return batches


def loss_of(model: PeftModel, batch: list[Window]) -> torch.Tensor:
    """A token costs the probability outside its right tags, so an unlabelled type costs nothing."""
    any_tag = (1 << len(TAGS)) - 1
    length = max(map(len, batch))
    rows = [
        [(FIRST, any_tag), *window, (LAST, any_tag), *[(PADDING, any_tag)] * (length - len(window))]
        for window in batch
    ]
    tokens, bits = torch.tensor(rows).unbind(-1)
    with torch.autocast("cpu", torch.bfloat16):
        logits = model(input_ids=tokens, attention_mask=tokens != PADDING).logits.float()
    is_wrong = (bits.unsqueeze(-1) >> torch.arange(len(TAGS))) & 1 == 0
    losses = logits.logsumexp(-1) - logits.masked_fill(is_wrong, -torch.inf).logsumexp(-1)
    return losses.sum() / BATCH_TOKENS


def new_model() -> PeftModel:
    base = BertForTokenClassification.from_pretrained(
        BASE,
        revision=REVISION,
        id2label=dict(enumerate(TAGS)),
        dtype=torch.bfloat16,
        attn_implementation="eager",  # On a CPU, its gradient takes a third of the time.
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
    )
    base.classifier.float()
    # Where a source leaves a type open, the likelier tag gains, and that must be "O".
    base.classifier.bias.data[0] = 4
    config = LoraConfig(
        task_type="TOKEN_CLS",
        r=RANK,
        lora_alpha=2 * RANK,
        target_modules=r".*\.(query|key|value|dense)",
        revision=REVISION,
    )
    model = get_peft_model(base, config)
    merge_at_each_step(model)
    return model


def train(model: PeftModel, batches: list[list[Window]]) -> None:
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.03 * steps), 1 - step / steps)
    )
    model.train()
    start, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        loss = loss_of(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 50 == 0:
            seconds = time.monotonic() - start
            print(f"{step}/{steps}: loss {sum(losses[-50:]) / 50:.4f}, {seconds:.0f} s", flush=True)


def save(model: PeftModel, folder: Path) -> None:
    card = folder / "README.md"
    written = card.read_text() if card.exists() else ""
    model.save_pretrained(folder)
    card.write_text(written)  # PEFT adds its own template to a model card.
    weights = folder / "adapter_model.safetensors"
    halved = {name: tensor.bfloat16() for name, tensor in load_file(weights).items()}
    save_file(halved, weights, {"format": "pt"})
    labels = {"id2label": dict(enumerate(TAGS))}
    (folder / "config.json").write_text(json.dumps(labels, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--downloads", type=Path, default=Path("build/training"))
    parser.add_argument("--tokens", type=int, default=8_000_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    dice = random.Random(arguments.seed)
    Faker.seed(arguments.seed)
    torch.manual_seed(arguments.seed)
    windows = all_windows(arguments.corpus, arguments.downloads, arguments.tokens, dice)
    model = new_model()
    train(model, batches_of(windows, dice))
    save(model, arguments.output)


if __name__ == "__main__":
    main()

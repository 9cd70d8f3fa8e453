"""A seeded checkpoint of granite-docling's sizes, for a machine that cannot fetch the real one."""

from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

SEED = 7
VOCABULARY = 100_352
FIRST_TOKENS_ACTIVATION = 1.2e5  # As in the real model, and past the end of FP16.
TEMPLATE = (
    "<|start_of_role|>user<|end_of_role|><image>{{ messages[0].content[1].text }}<|end_of_text|>\n"
    "<|start_of_role|>assistant<|end_of_role|>"
)


def control_tokens(tiles_a_side: int) -> list[str]:
    places = range(1, tiles_a_side + 1)
    return [
        *("<|end_of_text|>", "<|start_of_role|>", "<|end_of_role|>", "<image>", "<global-img>"),
        *("<fake_token_around_image>", "<end_of_utterance>", "<doctag>", "</doctag>", "<text>"),
        *(f"<row_{row}_col_{column}>" for row in places for column in places),
    ]


def seeded_model(config: transformers.Idefics3Config) -> Any:  # noqa: ANN401
    """In BF16. The control tokens must come last, from the padding token on."""
    model = transformers.Idefics3ForConditionalGeneration(config)
    end = config.pad_token_id
    # The default initialisation writes one token for ever, and so hides most mistakes.
    torch.manual_seed(SEED)
    for name, weight in model.named_parameters():
        if weight.dim() == 1:
            weight.data.normal_(0.0 if name.endswith("bias") else 1.0, 0.2)
        else:
            gain = 2.0 if "q_proj" in name or "k_proj" in name else 1.0
            weight.data.normal_(0.0, gain * weight[0].numel() ** -0.5)
    # Control tokens get low scores, so that a run goes on long enough to be a test.
    model.get_input_embeddings().weight.data[end:] *= 0.1
    # Scores spread as widely as a trained model's, so that ties are as rare.
    model.model.text_model.norm.weight.data *= 4
    model.generation_config.eos_token_id = end
    return model.to(torch.bfloat16)


def save_processor(folder: Path, tokenizer: Tokenizer, config: Any, long_edge: int) -> None:  # noqa: ANN401
    tile, patch = config.vision_config.image_size, config.vision_config.patch_size
    transformers.Idefics3Processor(
        transformers.Idefics3ImageProcessorPil(
            size={"longest_edge": long_edge}, max_image_size={"longest_edge": tile}
        ),
        transformers.TokenizersBackend(tokenizer_object=tokenizer, pad_token="<|end_of_text|>"),
        image_seq_len=(tile // patch // config.scale_factor) ** 2,
        chat_template=TEMPLATE,
    ).save_pretrained(folder)


def make_tokenizer() -> Tokenizer:
    """Bytes, then numbered words, which it can write but never reads."""
    controls = control_tokens(4)
    pieces = sorted(pre_tokenizers.ByteLevel.alphabet())
    pieces += [f"Ġw{i}." for i in range(VOCABULARY - len(pieces) - len(controls))]
    tokenizer = Tokenizer(models.BPE({piece: i for i, piece in enumerate(pieces)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(controls)
    return tokenizer


def write_checkpoint(folder: Path) -> None:
    tokenizer = make_tokenizer()
    end = tokenizer.token_to_id("<|end_of_text|>")
    config = transformers.Idefics3Config(
        vision_config={
            "hidden_size": 768,
            "intermediate_size": 3072,
            "num_hidden_layers": 12,
            "num_attention_heads": 12,
            "image_size": 512,
            "patch_size": 16,
        },
        text_config={
            "model_type": "llama",
            "hidden_size": 576,
            "intermediate_size": 1536,
            "num_hidden_layers": 30,
            "num_attention_heads": 9,
            "num_key_value_heads": 3,
            "head_dim": 64,
            "vocab_size": VOCABULARY,
            "max_position_embeddings": 8192,
            "rms_norm_eps": 1e-5,
            "rope_parameters": {"rope_type": "default", "rope_theta": 100000.0},
            "pad_token_id": end,
        },
        scale_factor=4,
        image_token_id=tokenizer.token_to_id("<image>"),
        pad_token_id=end,
        tie_word_embeddings=True,
    )
    model = seeded_model(config)
    embeddings = model.get_input_embeddings().weight.data
    embeddings[:256] *= 0.1  # A lone byte would be no text.
    embeddings[tokenizer.token_to_id("<|start_of_role|>"), 0] = FIRST_TOKENS_ACTIVATION
    model.model.text_model.norm.weight.data[0] = 0  # Or the tied head would choose that token.
    model.save_pretrained(folder)
    save_processor(folder, tokenizer, config, 2048)

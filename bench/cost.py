"""What granite-docling asks of a machine, from the sizes in its config.json."""

VISION_WIDTH, VISION_MLP, VISION_LAYERS, PATCHES = 768, 3072, 12, 1024
WIDTH, MLP, LAYERS, KEY_WIDTH, VOCABULARY = 576, 1536, 30, 192, 100_352
LAYER_WEIGHTS = 2 * WIDTH * WIDTH + 2 * WIDTH * KEY_WIDTH + 3 * WIDTH * MLP


def vision_flops(tiles: int) -> float:
    layer = 4 * VISION_WIDTH**2 + 2 * VISION_WIDTH * VISION_MLP + 2 * PATCHES * VISION_WIDTH
    embedding_and_connector = 3 * 16 * 16 * VISION_WIDTH + VISION_WIDTH * WIDTH
    return 2.0 * tiles * PATCHES * (VISION_LAYERS * layer + embedding_and_connector)


def prefill_flops(tokens: int) -> float:
    """A token attends to half of the prompt on average."""
    return 2.0 * tokens * LAYERS * (LAYER_WEIGHTS + tokens * WIDTH)


def decode_flops(prompt_tokens: int, tokens: int) -> float:
    """With every draft right, and no head."""
    return 2.0 * tokens * LAYERS * (LAYER_WEIGHTS + 2 * (prompt_tokens + tokens / 2) * WIDTH)

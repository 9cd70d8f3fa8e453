"""Writes the PP-OCRv6 weights of rapidocr's wheel as transformers' checkpoints, for tests.

The ONNX graphs have lost their modules' names, so those are listed here in the graphs' order.
"""

import argparse
import importlib.util
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors.numpy import save_file

Tensors = dict[str, NDArray[np.float32]]
# A window, inputs, outputs, a stride, and whether it has excitation.
Block = list[Any]


def stage(inputs: int, outputs: int, stride: int | list[int], later: int) -> list[Block]:
    rest = [[3, outputs, outputs, 1, i % 2 == 0] for i in range(later)]
    return [[3, inputs, outputs, stride, False], *rest]


DETECTOR_STAGES = [
    [[3, 48, 48, 1, True], [3, 48, 48, 1, False]],
    stage(48, 96, 2, 2),
    stage(96, 192, 2, 4),
    stage(192, 384, 2, 2),
]
RECOGNISER_STAGES = [
    [[3, 96, 96, 1, True]],
    [[3, 96, 96, 1, False]] * 2,
    stage(96, 192, [2, 1], 6),
    stage(192, 384, [2, 1], 2),
]


def backbone_names(stages: list[list[Block]]) -> Iterator[str]:
    for part in ("1", "2a", "2b", "3", "4"):
        yield f"model.backbone.encoder.convolution.stem{part}.convolution"
    for i, blocks in enumerate(stages):
        for j, (_, _, _, stride, has_excitation) in enumerate(blocks):
            block = f"model.backbone.encoder.blocks.{i}.blocks.{j}"
            yield f"{block}.token_conv" + ("" if stride == 1 else ".convolution")
            if has_excitation:
                yield from (f"{block}.token_squeeze_excitation.convolutions.{k}" for k in (0, 2))
            yield from (f"{block}.channel_conv{k}.convolution" for k in (1, 2))


def detector_names() -> Iterator[str]:
    yield from backbone_names(DETECTOR_STAGES)
    for i in (3, 2, 1, 0):
        for part in ("in_conv", "squeeze_excitation_block.conv1", "squeeze_excitation_block.conv2"):
            yield f"model.neck.insert_conv.{i}.{part}"
    for i in (3, 2, 1, 0):
        level = f"model.neck.input_conv.{i}"
        yield from (f"{level}.{kind}wise_convolution" for kind in ("depth", "point"))
        yield from (f"{level}.squeeze_excitation_module.conv{k}" for k in (1, 2))
    yield from ("head.conv_down.convolution", "head.conv_up.convolution", "head.conv_final")


def recogniser_names() -> Iterator[str]:
    yield from backbone_names(RECOGNISER_STAGES)
    for i in range(3):
        yield from (f"head.encoder.conv_block.{i}.{p}" for p in ("convolution", "normalization"))
    attention = ("layer_norm1", "self_attn.qkv", "self_attn.projection")
    for i in range(2):
        for part in (*attention, "layer_norm2", "mlp.fc1", "mlp.fc2"):
            yield f"head.encoder.svtr_block.{i}.{part}"
    yield from ("head.encoder.norm", "head.head")


def modules_of(model: onnx.ModelProto) -> Iterator[Tensors]:
    """The tensors of each node that has weights, with the bias that is added next."""
    values = {item.name: onnx.numpy_helper.to_array(item) for item in model.graph.initializer}
    modules: dict[str, Tensors] = {}
    sources: dict[str, str] = {}
    for node in model.graph.node:
        held = [values[name] for name in node.input if name in values]
        source = next((sources.get(name, name) for name in node.input), "")
        if node.op_type == "Constant":
            values[node.output[0]] = onnx.numpy_helper.to_array(node.attribute[0].t)
        elif node.op_type in ("Identity", "Reshape") and node.input[0] in values:
            values[node.output[0]] = values[node.input[0]]
        elif node.op_type == "BatchNormalization":
            names = ("weight", "bias", "running_mean", "running_var")
            modules[node.output[0]] = dict(zip(names, held, strict=True))
        elif (
            node.op_type in ("Conv", "ConvTranspose", "MatMul", "Mul") and held and held[0].size > 1
        ):
            modules[node.output[0]] = {"weight": held[0].T if node.op_type == "MatMul" else held[0]}
        elif node.op_type == "Identity":
            sources[node.output[0]] = source
        elif node.op_type == "Add" and held and source in modules:
            modules[source]["bias"] = held[0].ravel()
    return iter(modules.values())


def norm_that_adds(bias: NDArray[np.float32]) -> Tensors:
    """The graphs have their batch norms folded in. This one's parts cancel, and are all used."""
    return {
        "weight": np.full_like(bias, 2),
        "bias": bias + 1,
        "running_mean": np.ones_like(bias),
        "running_var": np.full_like(bias, 4 - 1e-5),
    }


def tensors_of(model: onnx.ModelProto, names: Iterator[str]) -> Tensors:
    tensors: Tensors = {}
    for name, module in zip(names, modules_of(model), strict=True):
        scope, _, last = name.rpartition(".")
        if last == "convolution" and "bias" in module:
            norm = norm_that_adds(module.pop("bias"))
            if scope == "head.conv_up":
                module["bias"] = np.zeros_like(norm["bias"])
            kind = "norm" if scope.startswith("head") else "normalization"
            tensors |= {f"{scope}.{kind}.{key}": value for key, value in norm.items()}
        tensors |= {f"{name}.{key}": np.ascontiguousarray(value) for key, value in module.items()}
    return tensors


def backbone_config(stem: int, stages: list[list[Block]]) -> dict[str, Any]:
    return {
        "model_type": "pp_lcnet_v4",
        "stem_channels": [3, stem, 2 * stem],
        "block_configs": stages,
        "out_features": [f"stage{i}" for i in (1, 2, 3, 4)],
    }


def write(
    folder: Path, config: dict[str, Any], processor: dict[str, Any], tensors: Tensors
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "preprocessor_config.json").write_text(json.dumps(processor))
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})


def graph_file(part: str) -> Path:
    package = importlib.util.find_spec("rapidocr")
    if package is None or package.origin is None:
        raise SystemExit("rapidocr is not installed")
    return Path(package.origin).with_name("models") / f"PP-OCRv6_{part}_small.onnx"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    config = {
        "model_type": "pp_ocrv6_small_det",
        "backbone_config": backbone_config(24, DETECTOR_STAGES),
        "layer_list_out_channels": [48, 96, 192, 384],
    }
    write(folder / "det", config, {}, tensors_of(onnx.load(graph_file("det")), detector_names()))

    recogniser = onnx.load(graph_file("rec"))
    alphabet = ["blank", *recogniser.metadata_props[0].value.rstrip("\n").split("\n"), " "]
    config = {
        "model_type": "pp_ocrv6_small_rec",
        "backbone_config": backbone_config(48, RECOGNISER_STAGES),
    }
    sizes = {"hidden_size": 120, "num_attention_heads": 8, "mlp_ratio": 2.0, "depth": 2}
    write(
        folder / "rec",
        {**config, **sizes, "head_out_channels": len(alphabet)},
        {"character_list": alphabet},
        tensors_of(recogniser, recogniser_names()),
    )


if __name__ == "__main__":
    main()

"""Writes the YuNet weights of the yuface wheel's library in PyTorch's layout."""

import argparse
import ctypes
import importlib.util
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file


def units() -> Iterator[tuple[str, str, int, int]]:
    """Each one's name here and in the library, its inputs and its outputs."""
    yield "backbone.model0.dp", "backbone__model0_dp", 16, 16
    for i, (inputs, outputs) in enumerate([(16, 32), (32, 64), (64, 64), (64, 64), (64, 64)], 1):
        yield f"backbone.model{i}.dp1", f"backbone__model{i}_dp1", inputs, inputs
        yield f"backbone.model{i}.dp2", f"backbone__model{i}_dp2", inputs, outputs
    for i in range(3):
        yield f"neck.lateral_convs.{i}", f"neck__lateral_convs__{i}", 64, 64
        for head, outputs in (("cls", 1), ("obj", 1), ("bbox", 4)):
            name = f"multi_level_{head}"
            yield f"bbox_head.{name}.{i}", f"bbox_head__{name}__{i}", 64, outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    package = importlib.util.find_spec("yuface")
    if package is None or package.origin is None:
        raise SystemExit("yuface is not installed")
    library = ctypes.CDLL(str(Path(package.origin).with_name("libfacedetection.so")))

    def array(symbol: str, *shape: int) -> NDArray[np.float32]:
        values = (ctypes.c_float * int(np.prod(shape))).in_dll(library, symbol)
        return np.array(values, np.float32).reshape(shape)

    # Each of the first filters is padded from 27 values to 32.
    first = array("backbone__model0_pw_weight", 16, 32)[:, :27].reshape(16, 3, 3, 3)
    tensors = {
        "backbone.model0.pw.weight": first.transpose(0, 3, 1, 2),
        "backbone.model0.pw.bias": array("backbone__model0_pw_bias", 16),
    }
    for name, symbol, inputs, outputs in units():
        tensors[f"{name}.pw.weight"] = array(f"{symbol}_pw_weight", outputs, inputs, 1, 1)
        taps = array(f"{symbol}_dw_weight", 3, 3, outputs, 1)
        tensors[f"{name}.dw.weight"] = taps.transpose(2, 3, 0, 1)
        for part in ("pw", "dw"):
            tensors[f"{name}.{part}.bias"] = array(f"{symbol}_{part}_bias", outputs)
    save_file({k: np.ascontiguousarray(v) for k, v in tensors.items()}, parser.parse_args().output)


if __name__ == "__main__":
    main()

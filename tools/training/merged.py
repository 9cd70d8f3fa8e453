"""LoRA layers that train faster on a CPU than PEFT's own, with the same weights and gradients.

PEFT adds the adapter's output to the layer's, and so passes over the activations several more
times. Here the adapter is added to the weights, which are far smaller.
"""

from functools import partial
from typing import Any

import torch
from peft.tuners.lora import Linear
from torch import Tensor


class MergedProduct(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(kept: Any, x: Tensor, down: Tensor, up: Tensor, base: Any) -> Tensor:  # noqa: ANN401
        weight = torch.addmm(base.weight, up, down)
        kept.save_for_backward(x, down, up, weight)
        return torch.nn.functional.linear(x, weight, base.bias)

    @staticmethod
    def backward(kept: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:  # noqa: ANN401
        x, down, up, weight = kept.saved_tensors
        rows, wanted = x.flatten(0, -2), gradient.flatten(0, -2)
        return gradient @ weight, (wanted @ up).T @ rows, wanted.T @ (rows @ down.T), None


def forward(layer: Linear, x: Tensor) -> Tensor:
    down = layer.lora_A["default"].weight.to(x.dtype)
    up = (layer.lora_B["default"].weight * layer.scaling["default"]).to(x.dtype)
    return MergedProduct.apply(x, down, up, layer.base_layer)


def merge_at_each_step(model: torch.nn.Module) -> None:
    for layer in model.modules():
        if isinstance(layer, Linear):
            layer.forward = partial(forward, layer)

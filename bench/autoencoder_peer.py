"""The multiview method's autoencoder in PyTorch, with the weights of a keyreel model."""

import json
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

type Pictures = NDArray[np.uint8]  # Frame, row, column, RGB.
type Numbers = NDArray[np.float32]

CHANNELS = (1, 8, 16, 32, 64, 128, 128)
CODE_LENGTH = 1024


def read_arrays(model: Path) -> dict[str, Tensor]:
    data = model.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    arrays = {}
    for name, place in json.loads(data[8:start]).items():
        if name.startswith("weights."):
            first, end = (start + offset for offset in place["data_offsets"])
            kind = {"F32": "<f4", "I32": "<i4"}[place["dtype"]]
            arrays[name.removeprefix("weights.")] = torch.tensor(
                np.frombuffer(data[first:end], kind)
            )
    return arrays


class Autoencoder(nn.Module):  # type: ignore[misc]  # mypy doesn't follow torch.
    def __init__(self, model: Path) -> None:
        super().__init__()
        arrays = read_arrays(model)
        self.width, self.height = arrays["size"].tolist()
        self.mean, self.deviation = (arrays[name].view(3, 1, 1) for name in ("mean", "deviation"))
        self.background = arrays["background"].view(3, self.height, self.width)

        self.sizes = [[-(-self.height // 2**i), -(-self.width // 2**i)] for i in range(7)]
        flat = CHANNELS[-1] * self.sizes[-1][0] * self.sizes[-1][1]
        self.down = [nn.Conv2d(a, b, 3, 2, 1) for a, b in pairwise(CHANNELS)]
        self.up = [nn.ConvTranspose2d(a, b, 3, 2, 1) for a, b in pairwise(CHANNELS[::-1])]
        self.code, self.expand = nn.Linear(flat, CODE_LENGTH), nn.Linear(CODE_LENGTH, flat)
        for number, (down, up) in enumerate(zip(self.down, self.up, strict=True), 1):
            self.add_module(f"conv{number}", down)
            self.add_module(f"deconv{number}", up)
        for name, parameter in self.named_parameters():
            parameter.data = arrays[name].view(parameter.shape)
            if parameter.dim() == 4:
                parameter.data = parameter.data.clone(memory_format=torch.channels_last)

    def views(self, pictures: Pictures) -> Tensor:
        levels = torch.tensor(pictures).permute(0, 3, 1, 2).float()
        squashed = torch.sigmoid((levels - self.mean) / self.deviation)
        return (squashed - self.background).reshape(-1, 1, self.height, self.width)

    def encode(self, maps: Tensor) -> Tensor:
        for layer in self.down:
            maps = layer(maps).relu_()
        return self.code.forward(maps.flatten(1))

    def forward(self, views: Tensor) -> Tensor:
        maps: Tensor = self.expand(self.encode(views)).view(-1, CHANNELS[-1], *self.sizes[-1])
        for layer, size in zip(self.up, self.sizes[-2::-1], strict=True):
            maps = layer(maps, output_size=size)
            if layer is not self.up[-1]:
                maps = maps.relu_()
        return maps

    def codes(self, pictures: Pictures) -> Numbers:
        with torch.no_grad():
            return np.asarray(self.encode(self.views(pictures)).view(len(pictures), -1).numpy())

    def reconstruct(self, pictures: Pictures) -> Numbers:
        """Shaped like the pictures, in levels from 0 to 255."""
        with torch.no_grad():
            squashed = self(self.views(pictures)).view(-1, *self.background.shape) + self.background
        levels = torch.logit(squashed.clamp(0, 1)) * self.deviation + self.mean
        return np.asarray(levels.clamp(0, 255).permute(0, 2, 3, 1).numpy())


def seconds_of(work: Callable[[], object], times: int) -> float:
    """The mean of that many calls, after one that warms up."""
    work()
    start = time.perf_counter()
    for _ in range(times):
        work()
    return (time.perf_counter() - start) / times


def step_seconds(network: Autoencoder, pictures: Pictures, batch: int, steps: int) -> float:
    views = network.views(pictures)[:batch].contiguous()
    adam = torch.optim.Adam(network.parameters(), 1e-4, (0.9, 0.99), fused=True)

    def step() -> None:
        adam.zero_grad()
        error = network(views) - views
        gradients = error.diff(dim=2).abs().mean() + error.diff(dim=3).abs().mean()
        (error.abs().mean() + gradients / 2).backward()
        adam.step()

    return seconds_of(step, steps)

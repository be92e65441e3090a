"""The pretrained networks as timm and transformers run them, and as keyreel does."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from scipy.special import expit
from transformers import DetrForObjectDetection, Dinov2Model

type Pictures = NDArray[np.uint8]  # By picture, row, column and channel.
type Rows = NDArray[np.float32]  # A network's outputs, by picture.

NETWORKS = ["resnet18", "dinov2-small", "vgg19", "detector"]
BACKBONE_SIDE = 224
DETECTOR_SIDE = 320
BOXES = slice(-400, None)  # Of the detector's outputs. The classes' logits come first.
MEANS = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
DEVIATIONS = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)


def seeded_vgg19(weights: Path) -> torch.nn.Module:
    """Up to its first fully connected layer, with random weights that it saves under `weights`."""
    with torch.device("meta"):
        whole = timm.create_model("vgg19")
    torch.manual_seed(0)
    arrays = {}
    for name, array in whole.state_dict().items():
        if name.startswith(("features.", "pre_logits.fc1.")):
            # He's bound keeps the signal's size from layer to layer.
            bound = (6 / array[0].numel()) ** 0.5 if name.endswith("weight") else 0.1
            arrays[name] = torch.empty(array.shape).uniform_(-bound, bound)
    folder = weights / "timm/vgg19.tv_in1k"
    folder.mkdir(parents=True)
    save_file(arrays, folder / "model.safetensors")
    whole.load_state_dict(arrays, strict=False, assign=True)
    parts = ["features", "pre_logits.fc1", "pre_logits.act1"]
    return torch.nn.Sequential(*map(whole.get_submodule, parts))


class Peer:
    """One network in PyTorch: eager, channels last, without gradients."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        self.weights = scratch if name == "vgg19" else None  # For keyreel. None: the hub's.
        model: Any = self._load(scratch)  # PyTorch's types leave `memory_format` out.
        self.model = model.eval().to(memory_format=torch.channels_last)

    def _load(self, scratch: Path) -> torch.nn.Module:
        match self.name:
            case "resnet18":
                model = timm.create_model("resnet18")
                file = hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")
                model.load_state_dict(load_file(file))
                model.fc = torch.nn.Identity()
                return model
            case "dinov2-small":
                return Dinov2Model.from_pretrained("facebook/dinov2-small")
            case "vgg19":
                return seeded_vgg19(scratch)
        return DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50")

    def input(self, pictures: Pictures) -> torch.Tensor:
        size = [BACKBONE_SIDE] * 2
        if self.name == "detector":
            scale = min(1, DETECTOR_SIDE / max(pictures.shape[1:3]))
            size = [max(1, int(side * scale + 0.5)) for side in pictures.shape[1:3]]
        batch = torch.tensor(pictures).permute(0, 3, 1, 2) / 255
        batch = torch.nn.functional.interpolate(batch, size, mode="bilinear", antialias=True)
        return (batch - MEANS) / DEVIATIONS

    def __call__(self, pictures: Pictures) -> Rows:
        with torch.inference_mode():
            result = self.model(self.input(pictures).to(next(self.model.parameters()).dtype))
        if self.name == "detector":
            parts = [result.logits, result.pred_boxes]
        else:
            parts = [result.pooler_output if self.name == "dinov2-small" else result]
        return np.concatenate([part.flatten(1).float().numpy() for part in parts], axis=1)


@dataclass(frozen=True)
class Driven:
    loading_seconds: float
    round_seconds: float
    rows: Rows


def drive(driver: Path, peer: Peer, pictures: Pictures, precision: str, rounds: int = 1) -> Driven:
    """The same network in keyreel, through bench/network_driver.cpp."""
    with tempfile.NamedTemporaryFile() as file:
        pictures.tofile(file.name)
        _, height, width, _ = pictures.shape
        command = [driver, peer.name, width, height, file.name, rounds, peer.weights or ""]
        output = subprocess.check_output(
            list(map(str, command)), env=os.environ | {"KEYREEL_PRECISION": precision}, text=True
        )
    times, *rows = (line.split() for line in output.splitlines())
    numbers = np.array(rows, np.float32)
    if peer.name == "detector":
        numbers[:, BOXES] = expit(numbers[:, BOXES])
    return Driven(float(times[0]), float(times[1]), numbers)


def least_cosine(ours: Rows, theirs: Rows) -> float:
    """Over the pictures."""
    a, b = ours.astype(float), theirs.astype(float)
    return float(np.min((a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)))

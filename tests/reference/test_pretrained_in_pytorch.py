"""Each pretrained network, from the picture's bytes on, against timm or transformers."""

import os
from pathlib import Path

import numpy as np
import pytest

DRIVER = Path(os.environ.get("KEYREEL_BIN", "build/bin/keyreel")).with_name("network_driver")


def made_pictures(count, width, height):
    """Waves and boxes of colour, with some noise."""
    random = np.random.default_rng(width)
    y, x = np.mgrid[:height, :width][..., None]
    pictures = []
    for _ in range(count):
        across, down, phase = random.normal(0, 0.04, (3, 3))
        picture = 128 + 100 * np.sin(across * x + down * y + 50 * phase)
        for left, top in random.integers(0, (width, height), (6, 2)):
            picture[top : top + height // 3, left : left + width // 4] = random.integers(0, 256, 3)
        pictures.append(picture + random.normal(0, 8, picture.shape))
    return np.clip(pictures, 0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def networks():
    """Imported late, so that only a process that runs these tests waits for PyTorch."""
    import torch

    from bench import network_peer

    torch.set_num_threads(1)
    return network_peer


# Far tighter than the 0.999 that is promised, which a wrong position code could pass.
LEAST_COSINE = {"float32": 0.999_999, "int16": 0.9999, "bfloat16": 0.99}


def check(networks, peer, pictures, precisions):
    expected = peer(pictures)
    for precision in precisions:
        rows = networks.drive(DRIVER, peer, pictures, precision).rows
        assert networks.least_cosine(rows, expected) >= LEAST_COSINE[precision], precision
        sizes = np.linalg.norm(rows, axis=1) / np.linalg.norm(expected, axis=1)
        assert sizes == pytest.approx(1, abs=0.05 if precision == "bfloat16" else 0.005)
        if peer.name == "detector" and precision != "bfloat16":
            gaps = abs(rows - expected)[:, networks.BOXES]
            assert gaps.mean() < 0.001, precision


@pytest.mark.parametrize("name", ["resnet18", "dinov2-small"])
def test_backbones(networks, tmp_path, name):
    peer = networks.Peer(name, tmp_path)
    check(networks, peer, made_pictures(2, 500, 130), ["int16", "float32"])
    check(networks, peer, made_pictures(1, 90, 301), ["bfloat16"])


def test_vgg19_on_seeded_weights(networks, tmp_path):
    peer = networks.Peer("vgg19", tmp_path)
    check(networks, peer, made_pictures(1, 300, 200), ["int16", "float32"])
    next(tmp_path.rglob("*.safetensors")).unlink()  # pytest would keep its 490 MB.


def test_detector(networks, tmp_path):
    peer = networks.Peer("detector", tmp_path)
    check(networks, peer, made_pictures(2, 500, 130), ["int16", "float32"])
    check(networks, peer, made_pictures(1, 70, 97), LEAST_COSINE)
    check(networks, peer, made_pictures(2, 3, 1), ["int16", "float32"])

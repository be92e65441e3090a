"""A trained autoencoder's file, read into PyTorch, gives what keyreel gives."""

import os
from pathlib import Path

import numpy as np

from bench.autoencoder_peer import Autoencoder
from bench.process import FFMPEG, output_of

PROGRAM = Path(os.environ.get("KEYREEL_BIN", Path(__file__).parents[2] / "build/bin/keyreel"))


def test_statistics_and_codes(tmp_path):
    pictures = np.random.default_rng(1).integers(0, (256, 200, 150), (1, 45, 70, 3), np.uint8)
    pictures = pictures.repeat(9, 0)
    pictures[-1, 5:30, 10:40] = (255, 0, 90)
    pictures.tofile(tmp_path / "in.rgb")
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "70x45", "-i", "in.rgb"]
    output_of([*FFMPEG, *source, "-c:v", "rawvideo", "in.nut"], tmp_path)

    def keyreel(arguments):
        output_of([PROGRAM.resolve(), *arguments.split()], tmp_path)

    keyreel("train --method multiview in.nut -o m.kr --to 0.3 --size 70x45 --steps 6 --batch 4")
    keyreel("features in.nut --set latent --model m.kr -o codes.npy")

    network = Autoencoder(tmp_path / "m.kr")
    np.testing.assert_allclose(network.mean.flatten(), pictures[0].mean((0, 1)), rtol=1e-5)
    np.testing.assert_allclose(network.deviation.flatten(), pictures[0].std((0, 1)), rtol=1e-5)
    assert network.views(pictures[:-1]).abs().max() < 1e-6  # They are the background.
    codes = np.load(tmp_path / "codes.npy")[:, 1:]
    assert np.abs(codes[-1]).max() > 1
    np.testing.assert_allclose(codes, network.codes(pictures), atol=1e-4)

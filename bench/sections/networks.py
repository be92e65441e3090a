"""The pretrained networks beside timm and transformers."""

import logging
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bench.context import Bench
from bench.process import FFMPEG, output_of
from bench.table import SPEED_UP, Column, Table

if TYPE_CHECKING:
    from bench.network_peer import Peer, Pictures, Rows

VIDEO, WIDTH, HEIGHT = "hikers.mp4", 500, 282
BATCH = 4


def read_pictures(bench: Bench) -> "Pictures":
    source = ["-i", str(bench.corpus / "videos" / VIDEO), "-vf", f"fps=1,scale={WIDTH}:{HEIGHT}"]
    raw = ["-frames:v", str(BATCH), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = np.frombuffer(output_of([*FFMPEG, *source, *raw]), np.uint8)
    return pixels.reshape(BATCH, HEIGHT, WIDTH, 3)


def time_peer(peer: "Peer", pictures: "Pictures", rounds: int) -> tuple[float, "Rows"]:
    """The processor seconds of the fastest round, and the outputs."""
    seconds = []
    for _ in range(rounds):
        start = time.process_time()
        rows = peer(pictures)
        seconds.append(time.process_time() - start)
    return min(seconds), rows


def tables(bench: Bench) -> Iterator[Table]:
    # These take seconds to import, which other sections should not wait for.
    import torch

    from bench.network_peer import NETWORKS, Peer, drive, least_cosine

    torch.set_num_threads(1)
    rounds = bench.repeat + 2  # The first two also lay out weights and memory.
    pictures = read_pictures(bench)
    # Our precision, and PyTorch's. Emulated bfloat16 says nothing of speed.
    pairs = [("int16", torch.float32), ("float32", torch.float32)]
    if "avx512_bf16" in Path("/proc/cpuinfo").read_text():
        pairs.append(("bfloat16", torch.bfloat16))

    table = Table(
        "Pretrained networks",
        f"Processor milliseconds a picture on one thread, resizing included: the fastest of "
        f"{rounds} runs on a batch of {BATCH} frames of {VIDEO} at {WIDTH}x{HEIGHT}. PyTorch "
        f"{torch.__version__} is eager, channels last and in inference mode; beside int16 it runs "
        "in float32. The cosine is the least of any picture's outputs to PyTorch's in float32. "
        "VGG19 has seeded weights.",
        [
            Column("1 - cosine", "{:.0e}", max),
            *(Column(heading, "{:.0f}") for heading in ("Loading ms", "ms", "PyTorch")),
            SPEED_UP,
        ],
    )
    for name in filter(re.compile(bench.only).search, NETWORKS):
        logging.info("%s", name)
        with tempfile.TemporaryDirectory() as folder:
            peer = Peer(name, Path(folder))
            theirs, expected = time_peer(peer, pictures, rounds)
            for precision, dtype in pairs:
                if dtype != torch.float32:
                    peer.model.to(dtype)
                    theirs, _ = time_peer(peer, pictures, rounds)
                driver = bench.program.with_name("network_driver")
                ours = drive(driver, peer, pictures, precision, rounds)
                table.rows[f"{name}, {precision}"] = [
                    1 - least_cosine(ours.rows, expected),
                    1000 * ours.loading_seconds,
                    *(1000 * seconds / BATCH for seconds in (ours.round_seconds, theirs)),
                    theirs / ours.round_seconds,
                ]
    yield table

"""The autoencoder: the size of its codes, its error on unseen frames, its time beside PyTorch."""

import logging
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.context import Bench
from bench.inputs import duration
from bench.process import FFMPEG, Command, measure, median_run, output_of
from bench.table import SPEED_UP, Column, Table

type Pictures = NDArray[np.uint8]  # Frame, row, column, RGB.

FIXED_CAMERAS = ("fixed_cars.mp4", "fixed_people.mp4", "motorway.mp4")
# Of the fit that the method makes when it has no model.
SHORT_SIZE, SHORT_BATCH, SHORT_STEPS_PER_SECOND = (128, 128), 16, 4
FULL_SIZE, FULL_BATCH = (320, 256), 32
MOVED_LEVELS = 30
TIMED_STEPS, TIMED_FRAMES = 12, 480


def pictures_of(video: Path, size: tuple[int, int], *options: str) -> Pictures:
    scale = ["-vf", f"scale={size[0]}:{size[1]}", "-pix_fmt", "rgb24", "-fps_mode", "passthrough"]
    raw = output_of([*FFMPEG, *options, "-i", video, *scale, "-f", "rawvideo", "-"])
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 3)


def training(bench: Bench, video: Path, model: Path, size: tuple[int, int], batch: int) -> Command:
    shape = ["--size", f"{size[0]}x{size[1]}", "--batch", str(batch), "--overwrite"]
    return [bench.program, "train", "--method", "multiview", video, "-o", model, *shape]


def code_sizes(bench: Bench, video: Path, model: Path) -> list[float]:
    """In kB for each frame, then as shares saved."""
    query = ["-select_streams", "v:0", "-show_entries", "stream=width,height,nb_frames"]
    listing = output_of(["ffprobe", "-v", "error", *query, "-of", "csv=p=0", video])
    width, height, frames = map(int, listing.split(b",")[:3])
    table = model.with_suffix(".npy")
    options: Command = ["--set", "latent", "--model", model, "--to", "1", "--overwrite"]
    output_of([bench.program, "features", video, *options, "-o", table])
    code = np.load(table)[0, 1:].astype(np.float32)
    rgb, network_input = 3 * width * height, 3 * FULL_SIZE[0] * FULL_SIZE[1]
    kilobytes = [size / 1e3 for size in (video.stat().st_size / frames, rgb, code.nbytes)]
    return [*kilobytes, 1 - code.nbytes / rgb, 1 - code.size / network_input]


def held_out_errors(bench: Bench, video: Path, model: Path) -> tuple[list[float], list[float]]:
    """On moving pixels beside the backgrounds', then of the two losses beside each other."""
    from bench.autoencoder_peer import Autoencoder  # PyTorch takes seconds to load.

    split = int(duration(video) * 2 / 3)
    seen = pictures_of(video, SHORT_SIZE, "-t", str(split))[::4]
    unseen = pictures_of(video, SHORT_SIZE, "-ss", str(split + 1))[::4]
    mean, median = seen.mean(0), np.median(seen, 0)
    change = unseen - median
    change -= np.median(change, (1, 2), keepdims=True)  # A change of exposure is no motion.
    moving = np.abs(change).max(3) > MOVED_LEVELS

    measures = []
    for weight in ("1", "0"):
        logging.info("training on %s with gradient weight %s", video.name, weight)
        course = ["--to", str(split), "--steps", str(SHORT_STEPS_PER_SECOND * split)]
        command = training(bench, video, model, SHORT_SIZE, SHORT_BATCH)
        output_of([*command, *course, "--gradient-weight", weight])
        error = Autoencoder(model).reconstruct(unseen) - unseen
        gradients = np.mean([np.abs(np.diff(error, axis=axis)).mean() for axis in (1, 2)])
        measures.append([np.abs(error[moving]).mean(), np.abs(error).mean(), gradients])
    ours = measures[0][0]
    by_mean, by_median = (np.abs((unseen - still)[moving]).mean() for still in (mean, median))
    side_by_side = [value for pair in zip(*measures, strict=True) for value in pair]
    return [moving.mean(), ours, by_mean, by_median, ours / by_mean], side_by_side


def extra_seconds(bench: Bench, little: Command, more: Command) -> float:
    """How much longer the second command takes, which leaves out starting and loading."""
    first, second = (
        median_run([measure(command) for _ in range(bench.repeat)]).seconds
        for command in (little, more)
    )
    return second - first


def milliseconds(
    bench: Bench, video: Path, model: Path, size: tuple[int, int], batch: int
) -> list[float]:
    from bench.autoencoder_peer import Autoencoder, seconds_of, step_seconds

    logging.info("timing %dx%d", *size)
    raw = model.with_name("raw.nut")
    coding = ["-s", f"{size[0]}x{size[1]}", "-pix_fmt", "rgb24", "-c:v", "rawvideo", "-an"]
    timing = ["-vf", "setpts=N/25/TB", "-r", "25", "-frames:v", str(TIMED_FRAMES + 25)]
    output_of([*FFMPEG, "-stream_loop", "1", "-i", video, *coding, *timing, raw])
    steps = TIMED_STEPS * FULL_SIZE[0] * FULL_SIZE[1] // (size[0] * size[1])
    train = [*training(bench, raw, model, size, batch), "--to", "1", "--steps"]
    step = extra_seconds(bench, [*train, "1"], [*train, str(1 + steps)]) / steps
    options: Command = ["--set", "latent", "--model", model, "-o", "codes.npy"]
    encode: Command = [bench.program, "features", raw, *options]
    frame = extra_seconds(bench, [*encode, "--to", "1"], encode) / TIMED_FRAMES

    network, pictures = Autoencoder(model), pictures_of(raw, size, "-t", "1")[:12]
    peer_frame = seconds_of(partial(network.codes, pictures), TIMED_FRAMES // 12) / 12
    peer_step = step_seconds(network, pictures, batch, steps)
    pairs = ((step, peer_step), (frame, peer_frame))
    return [cell for ours, peer in pairs for cell in (1e3 * ours, 1e3 * peer, peer / ours)]


def tables(bench: Bench) -> Iterator[Table]:
    """--only also matches "timing"."""
    sizes = Table(
        "Autoencoder: the size of the codes",
        "Kilobytes for each frame. A code is 3 x 1,024 numbers of four bytes. The last column "
        "counts numbers, against a 320x256 input; the paper gives 98.13%.",
        [Column(f"{name} kB", "{:.1f}") for name in ("Video file", "RGB", "Code")]
        + [Column(name, "{:.2%}") for name in ("Smaller than RGB", "Fewer numbers")],
    )
    objects = Table(
        "Autoencoder: moving objects on unseen frames",
        "Trained on the first two thirds, with the size, batch and steps of the short fit, and "
        "judged from a second later on. Mean absolute error in levels of 255, on the pixels that "
        f"differ from the median background by over {MOVED_LEVELS}, exposure aside.",
        [Column("Moving pixels", "{:.1%}")]
        + [Column(name, "{:.1f}") for name in ("Autoencoder", "Mean picture", "Median picture")]
        + [Column("Against the mean", overall=max)],
    )
    losses = Table(
        "Autoencoder: the mixed loss against plain MAE",
        "The same with `--gradient-weight` 1 and 0: the error on moving pixels, on all pixels, "
        "and of the differences between neighbouring pixels.",
        [Column(f"{on}: {by}") for on in ("Moving", "All", "Gradients") for by in ("mixed", "MAE")],
    )
    times = Table(
        "Autoencoder: time",
        "Milliseconds for a training step, and for a frame's three codes. keyreel's are the "
        "difference between a longer and a shorter run on raw frames, reading and writing "
        "included. PyTorch runs the same network channels last, with fused Adam, in memory.",
        [
            *(Column("Step ms", "{:.0f}"), Column("PyTorch ms", "{:.0f}"), SPEED_UP),
            *(Column("Frame ms"), Column("PyTorch ms"), SPEED_UP),
        ],
    )
    videos = [
        bench.corpus / "videos" / name for name in FIXED_CAMERAS if re.search(bench.only, name)
    ]
    timed = bench.corpus / "videos" / FIXED_CAMERAS[0]
    shapes = ((SHORT_SIZE, SHORT_BATCH), (FULL_SIZE, FULL_BATCH))
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.kr")
        for video in videos:
            objects.rows[video.name], losses.rows[video.name] = held_out_errors(bench, video, model)
            sizes.rows[video.name] = code_sizes(bench, video, model)
        for size, batch in shapes if re.search(bench.only, "timing") else ():
            row = milliseconds(bench, timed, model, size, batch)
            times.rows[f"{size[0]}x{size[1]}, batches of {batch}"] = row
    yield from (table for table in (sizes, objects, losses, times) if table.rows)

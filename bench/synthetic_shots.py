"""Edits real footage into small videos whose cuts, fades and dissolves are known exactly.

Each video has a .csv beside it with one row for each transition: its first and last mixed frame,
or twice the new shot's first frame for a cut. Flashes are no transitions and have no row.
"""

import csv
import random
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT = 320, 180
TAKE_SECONDS = 7.5
SHOTS_PER_VIDEO = 12
FRAME_RATES = (24, 25, 30)

# Stretches without a transition: the file in the corpus, and the second at which to start.
TAKES = (
    ("videos/bunny_720p60.mp4", 4.0),
    ("videos/bunny_720p60.mp4", 12.5),
    ("videos/bunny_720p60.mp4", 68.6),
    ("videos/bunny_720p60.mp4", 102.5),
    ("videos/tears_of_steel.webm", 21.5),
    ("videos/tears_of_steel.webm", 13.2),
    ("videos/gopro_drone.mp4", 2.0),
    ("videos/motorway.mp4", 3.0),
    ("videos/fixed_people.mp4", 5.0),
    ("videos/fixed_cars.mp4", 4.0),
    ("videos/hikers.mp4", 1.0),
    ("shots/news.mp4", 16.0),
    ("summe/videos/playing_ball.mp4", 9.0),
    ("summe/videos/playing_ball.mp4", 42.0),
)

# What each kind of video joins its shots with: "cut", or a transition of ffmpeg's xfade filter.
JOINS = {
    "cuts": ("cut",),
    "fades": ("fadeblack", "fadewhite"),
    "dissolves": ("fade", "dissolve"),
    "flashes": ("cut",),
    "mixed": ("cut", "cut", "fade", "dissolve", "fadeblack", "fadewhite"),
}


@dataclass(frozen=True)
class Shot:
    """A piece of a take. All lengths are in frames."""

    take: int
    skip: int
    length: int
    join: str  # With the shot before.
    overlap: int  # With the shot before.


def make(corpus: Path, folder: Path, seeds: Iterable[int] = (1, 2)) -> list[Path]:
    """Returns a video of each kind for each seed, making those that `folder` lacks."""
    (folder / "takes").mkdir(parents=True, exist_ok=True)
    takes = [_cut_take(corpus / name, start, folder / "takes") for name, start in TAKES]
    return [_edit(takes, kind, seed, folder) for seed in seeds for kind in JOINS]


def _encode(arguments: Sequence[str | Path], quality: int, video: Path) -> None:
    """Runs ffmpeg so that `video` appears only once it is whole."""
    partial = video.with_suffix(".partial")
    coding = [
        "-an",
        "-c:v",
        "libx264",
        "-preset",
        "veryfast",
        "-crf",
        str(quality),
        "-f",
        "mp4",
    ]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments, *coding, partial], check=True)
    partial.replace(video)


def _cut_take(source: Path, start: float, folder: Path) -> Path:
    take = folder / f"{source.stem}_{start}.mp4"
    if not take.exists():
        shrink = f"scale={WIDTH}:{HEIGHT}:out_range=tv,setsar=1,format=yuv420p"
        _encode(
            ["-ss", str(start), "-t", str(TAKE_SECONDS), "-i", source, "-vf", shrink],
            14,
            take,
        )
    return take


def _plan(kind: str, rate: int, chance: random.Random) -> list[Shot]:
    joins = ["cut", *chance.choices(JOINS[kind], k=SHOTS_PER_VIDEO - 1), "cut"]
    # From 5 frames to 3 s, with every doubling as likely as the next.
    overlaps = [
        0 if join == "cut" else round(5 * (3 * rate / 5) ** chance.random()) for join in joins
    ]
    available = int((TAKE_SECONDS - 0.2) * rate)
    shots = []
    for i, take in enumerate(chance.sample(range(len(TAKES)), SHOTS_PER_VIDEO)):
        alone = chance.randint(rate, 3 * rate)
        if kind == "cuts" and chance.random() < 0.3:
            alone = chance.randint(2, 5)
        length = min(overlaps[i] + alone + overlaps[i + 1], available)
        shots.append(
            Shot(
                take,
                chance.randint(0, available - length),
                length,
                joins[i],
                overlaps[i],
            )
        )
    return shots


def _renumber(length: int, rate: int) -> str:
    """Filters that time frames by their count, so that rounding neither adds nor drops one."""
    return f"settb=1/{rate},setpts=N,fps={rate}:eof_action=pass,trim=end_frame={length}"


def _flash_filters(length: int, rate: int, chance: random.Random) -> list[str]:
    """One flash, or a burst, that stays clear of the ends of a shot."""
    filters = []
    frame = chance.randint(4, rate // 2)
    for _ in range(chance.choice((1, 1, 3))):
        strength = chance.uniform(0.3, 1)
        decay = chance.choice((1, 0.5))
        height = chance.choice(("ih", "ih", "ih/2"))
        for age in range(chance.randint(1, 3)):
            if frame < length - 4:
                light = f"white@{strength * decay**age:.2f}"
                filters.append(f"drawbox=h={height}:c={light}:t=fill:enable='eq(n,{frame})'")
            frame += 1
        frame += chance.randint(2, 8)
    return filters


def _edit(takes: Sequence[Path], kind: str, seed: int, folder: Path) -> Path:
    video = folder / f"{kind}_{seed}.mp4"
    if video.exists():
        return video
    chance = random.Random(video.stem)
    rate = chance.choice(FRAME_RATES)
    inputs: list[str | Path] = []
    graph = []
    labels = []
    frames = 0
    for i, shot in enumerate(_plan(kind, rate, chance)):
        inputs += ["-threads", "1", "-i", takes[shot.take]]
        filters = [
            f"fps={rate}",
            f"trim=start_frame={shot.skip}",
            _renumber(shot.length, rate),
        ]
        if kind in ("flashes", "mixed") and shot.overlap == 0:
            filters += _flash_filters(shot.length, rate, chance)
        graph.append(f"[{i}:v]{','.join(filters)}[{'shot' if i else 'edit'}{i}]")
        start = frames - shot.overlap
        if shot.overlap:
            join = f"xfade={shot.join}:duration={shot.overlap / rate}:offset={start / rate}"
            labels.append((start + 1, frames - 1))
            graph.append(f"[edit{i - 1}][shot{i}]{join}[edit{i}]")
        elif i:
            labels.append((start, start))
            join = f"concat,{_renumber(start + shot.length, rate)}"
            graph.append(f"[edit{i - 1}][shot{i}]{join}[edit{i}]")
        frames = start + shot.length
    with video.with_suffix(".csv").open("w", newline="") as file:
        csv.writer(file).writerows([("first_frame", "last_frame"), *labels])
    output = ["-map", f"[edit{SHOTS_PER_VIDEO - 1}]", "-pix_fmt", "yuv420p"]
    _encode([*inputs, "-filter_complex", ";".join(graph), *output], 25, video)
    return video

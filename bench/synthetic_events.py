"""Fixed-camera footage whose events are known, drawn over stills of the corpus."""

import json
import logging
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench import cache
from bench.process import FFMPEG, output_of

type Span = tuple[float, float]
type Planes = NDArray[np.float32]  # Y, Cb and Cr, each of the picture's size.

WIDTH, HEIGHT, RATE, SECONDS = 480, 270, 15, 80
BACKGROUNDS = ("fixed_people.mp4", "motorway.mp4", "fixed_cars.mp4", "gopro_drone.mp4")
X264 = "-c:v libx264 -preset veryfast"
CODINGS = (
    f"{X264} -crf 23 -g 30 -bf 0",
    f"{X264} -crf 28 -g 150",
    f"{X264} -b:v 300k -minrate 300k -maxrate 300k -bufsize 300k -nal-hrd cbr -g 60 -bf 0",
    f"{X264} -crf 32 -g 15",
    "-c:v mjpeg -q:v 8 -strict -1",
)


@dataclass
class Passer:
    """A patterned oval that crosses part of the picture, and may pause on its way."""

    start: float
    seconds: float  # On the move.
    pause: float
    origin: NDArray[np.float64]  # Top and left.
    way: NDArray[np.float64]
    look: Planes

    @property
    def span(self) -> Span:
        return self.start, self.start + self.seconds + self.pause

    def draw(self, picture: Planes, time: float) -> None:
        if not self.span[0] <= time < self.span[1]:
            return
        moved = time - self.start
        moved -= np.clip(moved - self.seconds / 2, 0, self.pause)
        top, left = (self.origin + self.way * moved / self.seconds).astype(int)
        _, height, width = self.look.shape
        y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        place = picture[:, top : top + height, left : left + width]
        np.copyto(place, self.look, where=x * x + y * y <= 1)


def make_passer(random: np.random.Generator, start: float) -> Passer:
    area = WIDTH * HEIGHT * np.exp(random.uniform(np.log(0.003), np.log(0.08))) * 4 / np.pi
    shape = random.uniform(0.6, 1.6)
    size = (np.sqrt(area) * np.array([shape, 1 / shape])).astype(int)
    colour = [random.uniform(30, 220), *random.uniform(108, 148, 2)]
    look = np.ones((3, *size), np.float32) * np.array(colour, np.float32)[:, None, None]
    pattern = np.kron(random.normal(0, 15, size // 6 + 1), np.ones((6, 6)))
    look[0] += pattern[: size[0], : size[1]]
    origin, goal = random.uniform(0, np.array([HEIGHT, WIDTH]) - size, (2, 2))
    seconds = float(np.exp(random.uniform(np.log(0.8), np.log(8))))
    pause = random.uniform(3, 8) if random.random() < 0.2 else 0
    return Passer(start, seconds, pause, origin, goal - origin, look)


def draw_scene(background: Planes, seed: int, video: Path) -> list[Span]:
    """Passers in noise, under light that swells, drifts from side to side and once jumps."""
    random = np.random.default_rng(seed)
    passers = [make_passer(random, random.uniform(2, 8))]
    while (passer := make_passer(random, passers[-1].span[1] + random.uniform(4, 10))).span[
        1
    ] < SECONDS - 2:
        passers.append(passer)
    grain = random.normal(0, random.uniform(1, 7), 40 * WIDTH * HEIGHT).astype(np.float32)
    period, jump_at, jump = random.uniform((30, 5, 0.7), (90, SECONDS - 5, 1.25))
    across = np.linspace(-1, 1, WIDTH, dtype=np.float32)

    source = f"-f rawvideo -pix_fmt yuv444p -s {WIDTH}x{HEIGHT} -r {RATE} -i -".split()
    coding = ["-pix_fmt", "yuv420p", "-threads", "1", *CODINGS[seed % len(CODINGS)].split()]
    with (
        cache.writing(video) as partial,
        subprocess.Popen([*FFMPEG, *source, *coding, partial], stdin=subprocess.PIPE) as encoder,
    ):
        assert encoder.stdin is not None
        for time in np.arange(SECONDS * RATE) / RATE:
            picture = background.copy()
            for passer in passers:
                passer.draw(picture, time)
            phase = float(2 * np.pi * time / period)
            light = 0.9 + 0.25 * np.sin(phase) + 0.1 * np.sin(1.7 * phase) * across
            light = (light * (jump if time > jump_at else 1)).astype(np.float32)
            noise = grain[random.integers(grain.size - WIDTH * HEIGHT) :][: WIDTH * HEIGHT]
            picture[0] = (picture[0] - 16) * light + 16 + noise.reshape(HEIGHT, WIDTH)
            encoder.stdin.write(picture.clip(16, 235).astype(np.uint8).tobytes())
    return [passer.span for passer in passers]


def make_scene(corpus: Path, folder: Path, seed: int) -> tuple[Path, list[Span]]:
    """The video and its events. Makes them if `folder` lacks them."""
    video, labels = folder / f"scene{seed}.mkv", folder / f"scene{seed}.json"
    if not labels.exists():
        logging.info("making %s", video.name)
        source = corpus / "videos" / BACKGROUNDS[seed % len(BACKGROUNDS)]
        still = f"-frames:v 1 -s {WIDTH}x{HEIGHT} -pix_fmt yuv444p -f rawvideo -".split()
        pixels = np.frombuffer(output_of([*FFMPEG, "-i", source, *still]), np.uint8)
        background = pixels.reshape(3, HEIGHT, WIDTH).astype(np.float32)
        labels.write_text(json.dumps(draw_scene(background, seed, video)))
    return video, [(start, end) for start, end in json.loads(labels.read_text())]


def make_idle_hour(corpus: Path, video: Path, noise: int) -> list[Span]:
    """An hour at 720p25 in which a figure of 0.3% of the picture passes every five minutes.

    It is copies of two pieces, with ffmpeg's temporal noise of that strength. Returns the events.
    """
    piece, pieces, every, passing = 20, 180, 15, (7.3, 12.3)
    kinds = ["event" if number % every == 3 else "idle" for number in range(pieces)]
    if not video.exists():
        logging.info("making %s", video.name)
        for kind in ("idle", "event"):
            shown = f"between(t-2,{passing[0]},{passing[1]})" if kind == "event" else "0"
            graph = (
                f"trim=end_frame=1,loop={25 * (piece + 2) - 1}:1,setpts=N/25/TB[road];"
                "color=0xb07040:s=36x76:r=25[figure];"
                f"[road][figure]overlay=x=(t-8)*150:y=520:enable='{shown}':shortest=1,"
                f"noise=alls={noise}:allf=t"
            )
            coding = f"-an -r 25 {X264} -crf 23 -g 50 -bf 0 -sc_threshold 0".split()
            source = ["-i", str(corpus / "videos/motorway.mp4"), "-filter_complex", graph]
            # The first GOP goes, as the encoder is still finding its level there.
            trim = ["-bsf:v", "noise=drop='lt(n,50)',setts=ts=TS-2/TB"]
            with cache.writing(video.with_suffix(f".{kind}.mp4")) as partial:
                output_of([*FFMPEG, *source, *coding, *trim, partial])
        listing = video.with_suffix(".txt")
        listing.write_text("".join(f"file {video.stem}.{kind}.mp4\n" for kind in kinds))
        with cache.writing(video) as partial:
            output_of([*FFMPEG, "-f", "concat", "-i", listing, "-c", "copy", partial])
    return [
        (number * piece + passing[0], number * piece + passing[1])
        for number, kind in enumerate(kinds)
        if kind == "event"
    ]

"""The videos to measure on: the corpus's long ones, and re-encodes of each."""

import logging
import re
from pathlib import Path

from bench import cache
from bench.process import FFMPEG, output_of

MIN_SECONDS = 60

X264 = "-c:v libx264 -preset veryfast"
RE_ENCODES = {
    "1080p": f"-vf scale=-2:1080 {X264}",
    "hevc": "-c:v libx265 -preset superfast -x265-params log-level=error",
    "gop10": f"{X264} -bf 0 -sc_threshold 0 -g 100000 -force_key_frames expr:gte(t,n_forced*10)",
    "360p": f"-vf scale=-2:360 {X264}",
}


def duration(video: Path) -> float:
    query = ["-show_entries", "format=duration", "-of", "csv=p=0"]
    return float(output_of(["ffprobe", "-v", "error", *query, video]))


def long_videos(corpus: Path, folder: Path, only: str) -> list[Path]:
    """The inputs whose file name matches `only`. Makes the re-encodes that `folder` lacks."""
    videos = []
    for source in sorted((corpus / "videos").iterdir()):
        if duration(source) < MIN_SECONDS:
            continue
        if re.search(only, source.name):
            videos.append(source)
        for name, settings in RE_ENCODES.items():
            video = folder / f"{source.stem}.{name}.mp4"
            if re.search(only, video.name):
                if not video.exists():
                    re_encode(source, settings, video)
                videos.append(video)
    return videos


def re_encode(source: Path, settings: str, video: Path) -> None:
    logging.info("making %s", video.name)
    same_frames = ["-an", "-fps_mode", "passthrough", "-pix_fmt", "yuv420p"]
    with cache.writing(video) as partial:
        output_of([*FFMPEG, "-i", source, *same_frames, *settings.split(), partial])

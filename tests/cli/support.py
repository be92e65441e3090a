"""Running the program, making clips and reading results."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KEYREEL_BIN", ROOT / "build/bin/keyreel")).resolve()
TIMEOUT = 120
PASSWORD = "s3cr3t:w0rd"  # Of the `server` fixture.


class Keyreel:
    """The program, run in `folder`. Keyword arguments go to subprocess."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, env=None, **options):
        """Returns the running process. `env` adds to the environment."""
        defaults = {
            "cwd": self.folder,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "env": os.environ | (env or {}),
        }
        return subprocess.Popen([PROGRAM, *map(str, arguments)], **(defaults | options))

    def __call__(self, *arguments, status=0, **options):
        """Runs to the end and checks the exit status, unless that is None."""
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=TIMEOUT)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"exit {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def summaries(self, *arguments, **options):
        """What --json prints, with each "directory" as an absolute Path."""
        lines = self("--json", *arguments, **options).stdout.split("\n")[:-1]
        return [
            summary | {"directory": self.folder / summary["directory"]}
            for summary in map(json.loads, lines)
        ]

    def summary(self, *arguments, **options):
        """The same for one video."""
        (summary,) = self.summaries(*arguments, **options)
        return summary


def ffmpeg(*arguments):
    """Runs the ffmpeg program and returns its standard output."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=TIMEOUT).stdout


def make_clip(
    path,
    *options,
    shots=("testsrc2", "smptebars", "rgbtestsrc", "testsrc"),
    seconds=1,
    size="320x180",
    rate=25,
):
    """Joins ffmpeg's test sources, `seconds` of each. `options` replace the quick H.264 coding."""
    graph = "".join(
        f"{source}=size={size}:rate={rate},trim=duration={seconds},format=yuv420p,setsar=1[s{i}];"
        for i, source in enumerate(shots)
    )
    graph += "".join(f"[s{i}]" for i in range(len(shots))) + f"concat=n={len(shots)}"
    path.parent.mkdir(parents=True, exist_ok=True)
    coding = options or ("-c:v", "libx264", "-preset", "veryfast")
    ffmpeg("-filter_complex", graph, "-r", rate, *coding, f"file:{path}")
    return path


def make_truncated_clip(path):
    """An MP4 with a whole header that lacks its last quarter."""
    make_clip(path, "-c:v", "libx264", "-movflags", "+faststart")
    os.truncate(path, path.stat().st_size * 3 // 4)
    return path


def decode_frames(path, width, height):
    """Every frame by the ffmpeg program, as RGB of shape (frames, height, width, 3)."""
    raw = ffmpeg(
        *("-i", f"file:{path}", "-map", "0:v:0", "-fps_mode", "passthrough"),
        *("-s", f"{width}x{height}", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"),
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


def read_image(path):
    """RGB of shape (height, width, 3)."""
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def mean_difference(a, b):
    """Between two pictures, in levels of 255."""
    return np.abs(a.astype(int) - b).mean()


def read_summary(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


def files_in(folder):
    """The content of every file under `folder`, hidden ones too, by relative path."""
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)

"""The programs that keyreel is compared with."""

import csv
import json
import logging
import venv
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from bench import cache
from bench.process import FFMPEG, Command, Run, measure, median_run, output_of

REQUIREMENTS = Path(__file__).with_name("requirements.txt")
DVR_SCAN_REQUIREMENTS = REQUIREMENTS.with_name("requirements-dvr-scan.txt")


@dataclass(frozen=True)
class PeerShot:
    start_frame: int  # From zero.
    start: float
    end: float


def parse_shots(run: Run) -> list[PeerShot]:
    """Reads the output of `Peers.scenedetect_shots`."""
    return [
        PeerShot(
            int(row["Start Frame"]) - 1,
            float(row["Start Time (seconds)"]),
            float(row["End Time (seconds)"]),
        )
        for row in csv.DictReader(run.output.splitlines())
    ]


class Peers:
    """Each method gives the median of `repeat` runs, which is saved for `reuse` by later runs."""

    def __init__(self, folder: Path, reuse: bool) -> None:
        self._folder = folder
        self._reuse = reuse
        self._measured: set[Path] = set()

    def scenedetect_stills(self, video: Path, repeat: int) -> Run:
        job = ["detect-adaptive", "save-images", "-n", "1"]
        return self._run(video, repeat, [self.scenedetect, "-q", "-i", video, *job])

    def scenedetect_shots(self, video: Path, repeat: int) -> Run:
        job = ["detect-adaptive", "list-scenes", "--skip-cuts", "--filename", "shots.csv"]
        return self._run(video, repeat, [self.scenedetect, "-q", "-i", video, *job], "shots.csv")

    def ffmpeg_stills(self, video: Path, repeat: int) -> Run:
        select = ["-an", "-vf", "select='gt(scene,0.4)'", "-fps_mode", "vfr"]
        # Without the pixel format, ffmpeg fails on a video in which it selects nothing.
        stills = ["-pix_fmt", "yuvj420p", "-q:v", "2", "%04d.jpg"]
        return self._run(video, repeat, [*FFMPEG, "-i", video, *select, *stills])

    def dvr_scan(self, video: Path, repeat: int, seconds: int | None = None) -> Run:
        """Over the first `seconds`, or the whole."""
        program = self._environment("dvr-scan", DVR_SCAN_REQUIREMENTS) / "bin/dvr-scan"
        end = ["--end-time", f"{seconds}s"] if seconds else []
        command: Command = [program, "--quiet", "--scan-only", "--input", video, *end]
        return self._run(video, repeat, command, versions=DVR_SCAN_REQUIREMENTS)

    @property
    def scenedetect(self) -> Path:
        return self.python.with_name("scenedetect")

    @cached_property
    def python(self) -> Path:
        """That of the environment which holds all peers but DVR-Scan."""
        return self._environment("venv", REQUIREMENTS) / "bin/python"

    def _environment(self, name: str, requirements: Path) -> Path:
        """It is installed on first use."""
        environment = self._folder / name
        installed = environment / requirements.name
        if not installed.exists() or installed.read_text() != requirements.read_text():
            logging.info("installing the peers of %s", requirements.name)
            venv.create(environment, clear=True, symlinks=True, with_pip=True)
            output_of([environment / "bin/pip", "install", "--no-deps", "-r", requirements])
            installed.write_text(requirements.read_text())
        return environment

    def _run(
        self,
        video: Path,
        repeat: int,
        command: Command,
        result: str | None = None,
        versions: Path = REQUIREMENTS,
    ) -> Run:
        saved = cache.entry(self._folder, video, (command, versions.read_text()), ".json")
        runs = []
        if saved in self._measured or (self._reuse and saved.exists()):
            runs = [Run(**fields) for fields in json.loads(saved.read_text())]
        while len(runs) < (1 if self._reuse else repeat):
            logging.info("%s on %s", Path(command[0]).name, video.name)
            runs.append(measure(command, result))
        with cache.writing(saved) as partial:
            partial.write_text(json.dumps([asdict(run) for run in runs]))
        self._measured.add(saved)
        return median_run(runs)

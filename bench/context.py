"""What every section of the benchmark is given."""

import json
import logging
import os
import platform
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bench import inputs
from bench.peers import REQUIREMENTS, Peers
from bench.process import Run, measure, median_run, output_of


@dataclass
class Bench:
    program: Path
    corpus: Path
    cache: Path
    only: str  # Matches the file names of the inputs to use.
    repeat: int  # Runs behind each time.
    reuse_peers: bool
    _runs: dict[tuple[str | Path, ...], list[Run]] = field(default_factory=dict, init=False)

    @cached_property
    def videos(self) -> list[Path]:
        return inputs.long_videos(self.corpus, self.cache, self.only)

    @cached_property
    def peers(self) -> Peers:
        return Peers(self.cache / "peers", self.reuse_peers)

    def keyreel(self, *arguments: str | Path, repeat: int = 1) -> Run:
        """The median of at least `repeat` runs with --json. Sections share their runs."""
        runs = self._runs.setdefault(arguments, [])
        while len(runs) < repeat:
            logging.info("keyreel %s", " ".join(Path(argument).name for argument in arguments))
            runs.append(measure([self.program, *arguments, "--json"]))
        return median_run(runs)

    def keyframes(self, video: Path, *options: str) -> list[int]:
        """The numbers of the frames that keyreel picks."""
        summary = json.loads(self.keyreel("keyframes", video, *options).output)
        return [keyframe["frame"] for keyframe in summary["keyframes"]]

    def describe(self) -> str:
        """The machine, programs and method behind the tables."""
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        processor = model[1] if model else platform.machine()
        keyreel = output_of([self.program, "--version"]).decode().splitlines()[0]
        ffmpeg = output_of(["ffmpeg", "-version"]).decode().split()[2]
        scenedetect = re.findall(r"scenedetect.*==(.*)", REQUIREMENTS.read_text())[0]
        return (
            f"{keyreel}, PySceneDetect {scenedetect} and ffmpeg {ffmpeg} on "
            f"{len(os.sched_getaffinity(0))} cores of {processor}. Times are wall-clock seconds "
            f"of the whole process, the median of {self.repeat}; MB is the peak resident memory "
            "of its largest process."
            + (" The peers' results are from earlier runs." if self.reuse_peers else "")
        )

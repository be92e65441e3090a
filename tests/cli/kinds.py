"""Films whose shots are of known kinds, and models that learn to tell one kind."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from footage import H264, encode, pan, small, with_tone

RATE = 10
SHOT_SECONDS = 5


@dataclass
class Film:
    path: Path
    shots: str  # A letter for each: "s" stands still and "m" moves. Capitals are loud.

    def stretches(self, kinds):
        """In seconds, those of the shots whose letter is one of `kinds`."""
        starts = [at * SHOT_SECONDS for at, kind in enumerate(self.shots) if kind in kinds]
        return [(start, start + SHOT_SECONDS) for start in starts]

    def shots_of(self, summary):
        """The number of each key frame's shot."""
        return [int(keyframe["time"] // SHOT_SECONDS) for keyframe in summary["keyframes"]]


def make_film(path, shots, seed):
    """No two shots look alike, nor like those of a film with another `seed`."""
    frames = []
    for at, kind in enumerate(shots):
        frames += small(pan(100 * seed + at, SHOT_SECONDS * RATE, 4 if kind in "mM" else 0))
    silent = encode(path.with_suffix(".silent.mp4"), frames, *H264, "-g", 2 * RATE, rate=RATE)
    levels = np.array([1 if kind.isupper() else 0.02 for kind in shots])
    with_tone(silent, path, lambda times: levels[(times // SHOT_SECONDS).astype(int)])
    silent.unlink()
    path.with_suffix(".wav").unlink()
    return Film(path, shots)


def train(keyreel, film, marks, *options):
    """The file of a model that learned the stretches `marks` of a film alone in its folder."""
    rows = "".join(f"{film.path.name},ann,{start},{end}\n" for start, end in marks)
    (film.path.parent / "labels.csv").write_text("video,user,start,end\n" + rows)
    model = keyreel.folder / f"{len(list(keyreel.folder.glob('*.model')))}.model"
    keyreel("train", "--dataset", film.path.parent, *options, "-o", model)
    return model

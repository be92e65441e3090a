"""How good key frames and shot boundaries are. Shares no code with keyreel."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.frames import Thumbnails

type Vectors = NDArray[np.float64]  # One in each row.

BLANK_DEVIATION = 4  # Grey levels.
BOUNDARY_TOLERANCE = 2  # Frames.
# In Tears of Steel, a camera that returns scores 0.85 at a distance of up to 0.34; other pairs of
# shots stay under 0.7, at 0.6 or more.
REPEAT_CORRELATION = 0.8
REPEAT_DISTANCE = 0.4


def is_blank(thumbnails: Thumbnails) -> NDArray[np.bool_]:
    grey = thumbnails @ np.array([0.299, 0.587, 0.114])
    return np.asarray(grey.std(axis=(1, 2)) < BLANK_DEVIATION)


def descriptors(thumbnails: Thumbnails) -> Vectors:
    """8x6 cell means over 768, joined with the roots of the normalised 6x6x6 histogram."""
    count, height, width, _ = thumbnails.shape
    cells = thumbnails.reshape(count, 6, height // 6, 8, width // 8, 3).mean(axis=(2, 4))
    bins = (thumbnails.astype(np.uint16) * 6 // 256) @ np.array([36, 6, 1])
    histograms = np.array([np.bincount(frame.ravel(), minlength=216) for frame in bins])
    return np.hstack([cells.reshape(count, -1) / 768, np.sqrt(histograms / (height * width))])


def distances(vectors: Vectors, to: Vectors) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(vectors - to, axis=1))


def coverage_error(thumbnails: Thumbnails, keyframes: Sequence[int]) -> float:
    """Mean distance to the nearest key frame, over that for as many evenly spaced frames."""
    vectors = descriptors(thumbnails)
    pictures = vectors[~is_blank(thumbnails)]

    def mean_distance(chosen: Sequence[int]) -> float:
        return float(np.min([distances(pictures, vectors[i]) for i in chosen], axis=0).mean())

    parts = len(keyframes)
    middles = [(2 * part + 1) * len(vectors) // (2 * parts) for part in range(parts)]
    return mean_distance(keyframes) / mean_distance(middles)


def layouts(thumbnails: Thumbnails) -> Vectors:
    """Vectors whose dot product is the correlation of two pictures, colour cast aside."""
    centred = thumbnails - thumbnails.mean(axis=(1, 2), keepdims=True)
    rows = centred.reshape(len(thumbnails), -1)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1))


@dataclass(frozen=True)
class ShotCoverage:
    shots: int  # That are not blank.
    with_keyframe: int
    repeats: int  # Without a key frame, but with the picture of a shot that has one.


def shot_coverage(
    thumbnails: Thumbnails, shots: Sequence[range], keyframes: Sequence[int]
) -> ShotCoverage:
    """A shot repeats another if its middle frame has the layout and colours of a frame there."""
    vectors, layout, blank = descriptors(thumbnails), layouts(thumbnails), is_blank(thumbnails)
    pictures = [[frame for frame in shot if not blank[frame]] for shot in shots]
    shown: list[int] = []
    missed: list[int] = []
    for shot, frames in zip(shots, pictures, strict=True):
        if any(keyframe in shot for keyframe in keyframes):
            shown += frames
        elif frames:
            missed.append(frames[len(frames) // 2])

    def repeats(frame: int) -> bool:
        same_layout = layout[shown] @ layout[frame] >= REPEAT_CORRELATION
        same_colours = distances(vectors[shown], vectors[frame]) <= REPEAT_DISTANCE
        return bool((same_layout & same_colours).any())

    count = sum(map(bool, pictures))
    return ShotCoverage(count, count - len(missed), sum(map(repeats, missed)))


def matched_boundaries(boundaries: Sequence[int], labels: Sequence[tuple[int, int]]) -> int:
    """The most pairs of a boundary and a labelled first and last frame, using each once."""
    # Giving the range that ends first the earliest boundary that fits leaves most for the rest.
    free = sorted(boundaries)
    for first, last in sorted(labels, key=lambda label: label[1]):
        for boundary in free:
            if first - BOUNDARY_TOLERANCE <= boundary <= last + BOUNDARY_TOLERANCE:
                free.remove(boundary)
                break
    return len(boundaries) - len(free)


def f1(matched: int, found: int, labelled: int) -> float:
    return 2 * matched / (found + labelled) if found + labelled else 1.0

"""Run by the peers' Python: the visual features before the shot length, by cv2 and NumPy.

Takes the video and the .npy file to write. It has a row for each second in which a frame begins.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import cv2  # type: ignore[import-not-found]
import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
type Numbers = NDArray[Any]

SIDE = 500
RATE = 5


def samples(video: str) -> Iterator[tuple[float, Pixels]]:
    """The first frame of each fifth of a second, with its time."""
    capture = cv2.VideoCapture(video)
    last_part = -1
    while capture.grab():
        time = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 + 1e-9
        if int(time * RATE) > last_part:
            last_part = int(time * RATE)
            picture = capture.retrieve()[1]
            scale = min(SIDE / max(picture.shape), 1)
            yield time, cv2.resize(picture, None, fx=scale, fy=scale)


def colours(picture: Pixels, grey: Pixels) -> Numbers:
    blue, green, red = cv2.split(picture)
    most = cv2.max(cv2.max(red, green), blue).astype(np.float32)
    least = cv2.min(cv2.min(red, green), blue)
    total = red.astype(np.float32) + green + blue
    saturation = np.minimum(8 * (most - least) / np.maximum(most, 1), 7).astype(np.uint8)
    ratio = (2.5 * (3 * most - total) / (total + 3)).astype(np.uint8)
    planes = [(plane, 8, 256) for plane in (red, green, blue, grey)]
    planes += [(saturation, 8, 8), (ratio, 5, 5)]
    counts = [cv2.calcHist([plane], [0], None, [bins], [0, end]) for plane, bins, end in planes]
    shares: Numbers = np.concatenate(counts, axis=None) / grey.size
    return shares


def motion(earlier: Pixels, grey: Pixels, seconds: float) -> list[float]:
    vectors = np.zeros(0, complex)
    corners = cv2.goodFeaturesToTrack(earlier, 500, 0.3, 3, blockSize=5)
    if corners is not None:
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            earlier, grey, corners, None, winSize=(15, 15), maxLevel=5, criteria=until
        )
        vectors = (moved - corners)[found == 1] @ [1, 1j]
    speed = abs(vectors).mean() / np.hypot(*grey.shape) / seconds if len(vectors) else 0
    long = vectors[abs(vectors) >= 0.1]
    deviation = np.sqrt(np.mean(np.angle(long / long.sum(), deg=True) ** 2)) if len(long) else 0
    return [cv2.absdiff(earlier, grey).mean(), speed, deviation, speed / (deviation + 1)]


def main(video: str, result: str) -> None:
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    seconds = defaultdict(list)
    earlier = None
    for time, picture in samples(video):
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        areas = [w * h / grey.size for *_, w, h in cascade.detectMultiScale(grey, 1.3, 5)]
        faces = [len(areas), np.mean(areas or [0])]
        difference, *flow = motion(earlier[1], grey, time - earlier[0]) if earlier else [np.nan] * 4
        seconds[int(time)].append([*colours(picture, grey), difference, *faces, *flow])
        earlier = time, grey
    np.save(result, [np.nanmean(rows, axis=0) for rows in seconds.values()])


if __name__ == "__main__":
    main(*sys.argv[1:])

import itertools
import math
import random
import subprocess

import numpy as np
import pytest

from bench import frames, measures
from bench.process import FFMPEG, measure


def picture(seed):
    return np.random.default_rng(seed).integers(0, 256, (18, 32, 3), dtype=np.uint8)


def film(*shots):
    """Thumbnails of still shots, each given as a picture and its length."""
    return np.array([still for still, length in shots for _ in range(length)])


BLACK = np.zeros((18, 32, 3), np.uint8)


@pytest.mark.parametrize(
    ("boundaries", "labels", "matched"),
    [
        ([8, 32], [(10, 10), (20, 30)], 2),
        ([7, 33], [(10, 10), (20, 30)], 0),
        ([21, 25], [(20, 30)], 1),
        ([11], [(10, 10), (12, 12)], 1),
        ([12, 40], [(10, 50), (12, 12)], 2),
    ],
)
def test_boundaries_match_within_two_frames_and_once(boundaries, labels, matched):
    assert measures.matched_boundaries(boundaries, labels) == matched


def test_matching_finds_as_many_pairs_as_trying_every_order():
    rng = random.Random(1)
    for _ in range(200):
        boundaries = rng.sample(range(30), 5)
        labels = [(first, first + rng.choice([0, 0, 9])) for first in rng.sample(range(30), 4)]
        best = max(
            sum(first - 2 <= b <= last + 2 for b, (first, last) in zip(order, labels, strict=True))
            for order in itertools.permutations(boundaries, 4)
        )
        assert measures.matched_boundaries(boundaries, labels) == best


def test_f1_is_the_harmonic_mean_of_precision_and_recall():
    assert measures.f1(matched=3, found=4, labelled=6) == pytest.approx(2 / (4 / 3 + 6 / 3))
    assert measures.f1(matched=0, found=0, labelled=6) == 0


def test_distance_between_black_and_half_red():
    half_red = BLACK.copy()
    half_red[:, :16, 0] = 255
    black, red = measures.descriptors(np.array([BLACK, half_red]))
    layout = 24 * (255 / 768) ** 2
    histogram = (1 - math.sqrt(0.5)) ** 2 + 0.5
    assert np.linalg.norm(black - red) == pytest.approx(math.sqrt(layout + histogram))


def test_coverage_error_compares_with_the_middles_of_equal_parts():
    # One key frame: the middle, frame 5, leaves 7 frames at some distance; frame 0 leaves 3.
    thumbnails = film((picture(1), 4), (picture(2), 3), (picture(1), 3))
    assert measures.coverage_error(thumbnails, [5]) == 1
    assert measures.coverage_error(thumbnails, [0]) == pytest.approx(3 / 7)


def test_coverage_error_leaves_out_blank_frames():
    thumbnails = film((BLACK, 4), (picture(1), 4), (picture(2), 3), (picture(1), 3), (BLACK, 4))
    assert measures.coverage_error(thumbnails, [4]) == pytest.approx(3 / 7)


def test_only_the_same_picture_as_a_shown_shot_is_a_repeat():
    shown, missed = picture(1), picture(2)
    mirrored, darker = shown[:, ::-1], shown // 2
    stills = [shown, missed, shown, missed, mirrored, darker, BLACK]
    thumbnails = film(*((still, 3) for still in stills))
    shots = [range(start, start + 3) for start in range(0, len(thumbnails), 3)]
    assert measures.shot_coverage(thumbnails, shots, [2]) == measures.ShotCoverage(
        shots=6, with_keyframe=1, repeats=1
    )


def test_decoding_keeps_every_frame_of_a_variable_rate_with_its_time(tmp_path):
    source = "color=red:s=64x36:r=10:d=1,select='lt(n,2)+eq(n,7)'"
    video = tmp_path / "gaps.mkv"
    subprocess.run([*FFMPEG, "-f", "lavfi", "-i", source, "-fps_mode", "vfr", video], check=True)
    decoded = frames.load(video, tmp_path)
    assert decoded.times == pytest.approx([0, 0.1, 0.7])
    assert decoded.thumbnails.mean(axis=(0, 1, 2)) == pytest.approx([255, 0, 0], abs=4)


def test_peak_memory_is_the_programs_and_not_the_benchmarks():
    assert measure(["true"]).peak_mb < 10
    assert 50 < measure(["dd", "if=/dev/zero", "of=/dev/null", "bs=50M", "count=1"]).peak_mb < 60


def test_a_failing_program_is_not_timed():
    with pytest.raises(SystemExit, match="exit status 1"):
        measure(["false"])

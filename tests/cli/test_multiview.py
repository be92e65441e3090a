"""The multiview method: what it picks, by which features, and what it refuses."""

import numpy as np
import pytest
from footage import blurred, encode, frames_of, scenery, small
from support import Keyreel, decode_frames, make_truncated_clip

SELECTORS = ["euclidean", "mahalanobis", "information", "k-medoids"]
PIXELS = ("--over", "pixels")
RATE = 10
# The frames in which each thing is wholly in view.
PASSAGES = [range(42, 54), range(102, 114), range(162, 174)]


@pytest.fixture(scope="module")
def road(tmp_path_factory):
    """A fixed camera for 20 s. Three things cross, each in 1.6 s."""
    frames = np.stack(small([scenery(1)]) * 200)
    colours = [(250, 20, 20), (10, 10, 40), (250, 250, 230)]
    for lane, (passage, colour) in enumerate(zip(PASSAGES, colours, strict=True)):
        for frame in range(passage.start - 2, passage.stop + 2):
            left = (frame - passage.start) * 12
            frames[frame, 5 + 28 * lane :][:24, max(left, 0) : left + 28] = colour
    return encode(tmp_path_factory.mktemp("road") / "road.mp4", frames, rate=RATE)


@pytest.fixture(scope="module")
def slides(tmp_path_factory):
    """A second each of black, A, B blurred, B, A again, C and black."""
    a, b, c = small([scenery(seed) for seed in (2, 3, 4)])
    pictures = [0 * a, a, blurred(b), b, a, c, 0 * a]
    frames = [picture for picture in pictures for _ in range(RATE)]
    coding = ("-c:v", "libx264", "-preset", "veryfast", "-crf", 12)
    return encode(tmp_path_factory.mktemp("slides") / "slides.mp4", frames, *coding, rate=RATE)


def passages_shown(summary):
    """For each key frame, the passage within a frame of it, or None."""
    return [
        next((i for i, p in enumerate(PASSAGES) if p.start - 1 <= frame <= p.stop), None)
        for frame in frames_of(summary)
    ]


@pytest.mark.parametrize("selector", SELECTORS)
def test_each_selector_shows_what_passes_and_never_the_empty_road(keyreel, road, selector):
    summary = keyreel.summary("keyframes", road, "-n", 7, "--selector", selector, *PIXELS)
    assert summary["method"] == "multiview"
    assert len(summary["keyframes"]) == 7
    assert set(passages_shown(summary)) == {0, 1, 2}


def test_a_brief_small_thing_gets_its_frame_beside_a_long_large_one(keyreel, tmp_path):
    frames = np.stack(small([scenery(1)]) * 180)
    large, specks = range(20, 90), [range(120, 125), range(155, 160)]
    for frame in large:
        frames[frame, 20:70, 2 * (frame - 20) :][:, :30] = (250, 20, 20)
    for lane, speck in enumerate(specks):
        for step, frame in enumerate(speck):
            frames[frame, 10 + 50 * lane :][:6, 50 + 6 * step :][:, :6] = 255 * lane
    video = encode(tmp_path / "yard.mp4", frames, rate=RATE)
    for options in (("-n", 3), ("-n", 8, "--selector", "euclidean"), ()):
        picked = frames_of(keyreel.summary("keyframes", video, *options, *PIXELS))
        counts = [len(set(picked) & set(thing)) for thing in (large, *specks)]
        assert min(counts) >= 1
        assert sum(counts) == len(picked)


def test_motion_without_a_lull_is_not_decoded_for_its_events(keyreel, tmp_path):
    scene = small([scenery(1)])[0]
    frames = [np.roll(scene, 2 * frame, 1) for frame in range(60)]
    video = encode(tmp_path / "busy.mp4", frames, "-c:v", "libx264", "-g", 2, rate=RATE)
    assert keyreel.summary("keyframes", video, "-n", 2, *PIXELS)["decoded_frames"] < 40


@pytest.mark.parametrize("count", [("-n", 3), ()])
def test_the_ends_of_a_path_are_not_blank_blurred_or_repeated(keyreel, slides, count):
    summary = keyreel.summary("keyframes", slides, *count, "--selector", "euclidean", *PIXELS)
    assert [frame // RATE for frame in frames_of(summary)] in ([1, 3, 5], [3, 4, 5])


def test_too_few_pictures_are_all_given_with_a_warning(keyreel, slides):
    summary = keyreel.summary("keyframes", slides, "-n", 9, *PIXELS)
    assert len(summary["keyframes"]) == 3
    assert "only 3 different" in summary["warnings"][0]


def test_the_content_decides_and_the_skim_follows_the_motion(keyreel, road):
    summary = keyreel.summary("summarize", road, "--length", "10s", *PIXELS, "--threads", 1)
    assert passages_shown(summary) == [0, 1, 2]
    for keyframe in summary["keyframes"]:
        assert any(c["start"] <= keyframe["time"] < c["end"] for c in summary["skim"]["clips"])
    scores = np.array(summary["importance"]["scores"])
    assert scores[[4, 10, 16]].min() > 2 * scores[[0, 1, 7, 13, 19]].max()

    # Neither the number of key frames nor that of threads reaches the skim.
    other = keyreel.summary("summarize", road, "--length", "10s", *PIXELS, "-n", 30, "--threads", 3)
    assert len(other["keyframes"]) == 30
    assert (other["importance"], other["skim"]) == (summary["importance"], summary["skim"])


def test_a_part_is_picked_from_by_another_feature_set(keyreel, road):
    part = ("--from", 8, "--to", 19, "--exhaustive")
    summary = keyreel.summary("keyframes", road, *part, "--over", "auto")
    assert passages_shown(summary) == [1, 2]


def test_without_a_model_it_fits_an_encoder(keyreel, road):
    summary = keyreel.summary("keyframes", road, "--from", 3, "--to", 6, "--method", "multiview")
    assert passages_shown(summary) == [0]


def test_damage_is_reported(tmp_path):
    clip = make_truncated_clip(tmp_path / "cut.mp4")
    summary = Keyreel(tmp_path).summary("keyframes", clip, "-n", 3, *PIXELS, status=3)
    assert len(summary["keyframes"]) == 3
    assert summary["keyframes"][-1]["time"] < summary["lost"][0]["start"]


def test_the_pixels_set_holds_each_frame_made_small(keyreel, slides):
    keyreel("features", slides, "--set", "pixels", "-o", "pixels.csv")
    with (keyreel.folder / "pixels.csv").open() as file:
        names = file.readline().strip().split(",")
        table = np.loadtxt(file, delimiter=",")
    assert names[:2] + names[-1:] == ["time", "y_0_0", "cr_17_31"]
    assert table[:, 0] == pytest.approx(np.arange(70) / RATE)
    grey = decode_frames(slides, 64, 36) @ [0.299, 0.587, 0.114]
    assert np.abs(table[:, 1 : 1 + 64 * 36] - grey.reshape(70, -1)).mean() < 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--method coding --selector euclidean", "for method multiview, not coding"),
        ("--backbone vgg19", "for method fusion, not auto"),
        ("--method multiview --object-rate 0", "--object-rate has no use with --over latent"),
        ("--over visual --backbone vgg19", "--backbone has no use with --over visual"),
    ],
)
def test_an_option_without_use_is_refused(keyreel, road, options, cause):
    assert cause in keyreel("keyframes", road, *options.split(), status=2).stderr

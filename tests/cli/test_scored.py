"""Key frames and skims from the scores of a model, or of the coding method."""

import json
import shutil

import jsonschema
import numpy as np
import pytest
from footage import (
    H264,
    assert_exact_stills,
    blurred,
    encode,
    frames_of,
    pan,
    probe,
    scenery,
    small,
    with_tone,
)
from kinds import RATE, Film, make_film, train
from skims import share_within
from support import ROOT, Keyreel, decode_frames, ffmpeg, read_summary

LOGISTIC = ("--method", "auto", "--learner", "logistic")
CODING = ("--method", "coding", "--learner", "logistic")
HEVC = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=error")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return make_film(tmp_path_factory.mktemp("lesson") / "lesson.mp4", "sMmSMsSmsMSm", 1)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return make_film(tmp_path_factory.mktemp("film") / "film.mp4", "mSsMsmMsSm", 2)


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    return Keyreel(tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="module")
def loud(teacher, lesson):
    return train(teacher, lesson, lesson.stretches("SM"), *LOGISTIC)


@pytest.fixture(scope="module")
def still(teacher, lesson):
    """A coding model of re-encoded video."""
    return train(teacher, lesson, lesson.stretches("sS"), *CODING)


def as_hevc(film, path):
    ffmpeg("-i", film.path, *HEVC, "-c:a", "copy", path)
    return Film(path, film.shots)


@pytest.mark.parametrize(
    ("kinds", "learner"), [("SM", "forest"), ("sm", "logistic"), ("mM", "knn"), ("s", "forest")]
)
def test_the_skim_lies_in_the_kind_that_was_marked(keyreel, lesson, film, kinds, learner):
    model = train(
        keyreel, lesson, lesson.stretches(kinds), "--method", "auto", "--learner", learner
    )
    summary = keyreel.summary("skim", film.path, "--model", model)
    assert share_within(summary, film.stretches(kinds)) > 0.95
    assert summary["skim"]["duration"] == pytest.approx(7.5, abs=0.5)
    scores = np.reshape(summary["importance"]["scores"], (len(film.shots), -1)).mean(axis=1)
    marked = np.array([kind in kinds for kind in film.shots])
    assert scores[marked].min() > scores[~marked].max()


def test_a_model_that_chooses_nothing_still_decides(keyreel, lesson, film):
    marks = [(start + 2, start + 3) for start, _ in lesson.stretches("sm")]
    model = train(keyreel, lesson, marks, *LOGISTIC)
    summary = keyreel.summary(film.path, "--model", model)
    assert max(summary["importance"]["scores"]) < 0.5
    assert share_within(summary, film.stretches("sm")) > 0.95
    assert {film.shots[shot] for shot in film.shots_of(summary)} <= set("sm")

    own = keyreel.summary("skim", film.path, "--model", model, "--length", "auto")
    assert own["warnings"] == ["nothing was chosen, so the skim keeps what scored highest"]
    assert share_within(own, film.stretches("sm")) > 0.95


def test_each_run_becomes_one_exact_key_frame(keyreel, film, loud):
    summary = keyreel.summary("keyframes", film.path, "--model", loud, "--format", "png")
    assert film.shots_of(summary) == [1, 3, 6, 8]
    assert_exact_stills(summary, decode_frames(film.path, 160, 90))


def test_a_count_is_met_and_favours_high_scores(keyreel, film, loud):
    def shots(count):
        return film.shots_of(keyreel.summary("keyframes", film.path, "--model", loud, "-n", count))

    assert shots(4) == [1, 3, 6, 8]
    many = shots(40)
    assert len(many) == 40
    assert many.count(1) == many.count(8) == 1  # Stills hold one picture.
    assert many.count(3) + many.count(6) > 24

    few = keyreel.summary("keyframes", film.path, "--model", loud, "-n", 5, "--from", 5, "--to", 15)
    assert film.shots_of(few) == [1, 2]
    assert "only 2 different" in few["warnings"][0]


def test_runs_give_no_blank_blurred_mixed_or_repeated_picture(keyreel, tmp_path, loud):
    a, b, c = (scenery(seed) for seed in (11, 12, 13))
    mixed = [(b * (1 - k) + c * k).astype(np.uint8) for k in np.linspace(0, 1, 12)[1:-1]]
    frames = [a * 0] * 40 + [blurred(a)] * 25 + [a] * 25 + [b] * 50 + mixed + [c] * 40 + [a] * 50
    silent = encode(tmp_path / "silent.mp4", small(frames), *H264, "-crf", 14, rate=RATE)
    loud_seconds = [0, 1, 4, 5, 6, 7, 14, 20, 21, 22]
    video = with_tone(
        silent, tmp_path / "a.mp4", lambda t: np.where(np.isin(t // 1, loud_seconds), 1, 0.02)
    )
    sharp, after_dissolve = frames_of(keyreel.summary("keyframes", video, "--model", loud))
    assert 65 <= sharp < 80
    assert 150 <= after_dissolve < 190


@pytest.mark.parametrize("method", ["auto", "coding"])
def test_a_blank_video_gets_one_key_frame(keyreel, tmp_path, loud, method):
    video = encode(tmp_path / "blank.mp4", small([scenery(0) * 0] * 30), rate=RATE)
    options = ("--model", loud) if method == "auto" else ("--method", method)
    assert len(keyreel.summary(video, *options)["keyframes"]) == 1


@pytest.mark.parametrize("model", ["loud", "still"])
def test_results_depend_on_no_other_section_nor_on_threads(keyreel, request, film, model):
    options = (film.path, "--model", request.getfixturevalue(model), "--from", 3.25, "--to", 18.5)
    whole = keyreel.summary(*options, "-o", "whole", "--threads", 3)
    keyframes = keyreel.summary("keyframes", *options, "-o", "parts", "--threads", 1)
    skim = keyreel.summary("skim", *options, "-o", "parts", "--threads", 1)
    assert whole["keyframes"] == keyframes["keyframes"]
    assert whole["importance"] == skim["importance"]
    assert whole["decoded_frames"] < keyframes["decoded_frames"] + skim["decoded_frames"]


def test_the_skims_sound_track_moves_no_key_frame(keyreel, tmp_path, film, loud):
    video = tmp_path / "two.mp4"
    ffmpeg(
        "-i",
        film.path,
        "-map",
        "v",
        "-map",
        "a",
        "-map",
        "a",
        "-filter:a:1",
        "adelay=5000",
        "-c:v",
        "copy",
        video,
    )
    summary = keyreel.summary(video, "--model", loud, "--audio-track", 2)
    assert film.shots_of(summary) == [1, 3, 6, 8]
    assert share_within(summary, Film(video, "s" + film.shots).stretches("SM")) > 0.95


def test_reruns_know_the_method_and_the_model(keyreel, tmp_path, film, loud, still):
    def is_computed(command, *options):
        before = read_summary(folder)["runs"]
        marker = (folder / "summary.json").stat().st_mtime_ns
        keyreel(command, film.path, "--to", 7, "--skip-existing", *options)
        changed = (folder / "summary.json").stat().st_mtime_ns != marker
        assert changed == (read_summary(folder)["runs"] != before)
        return changed

    folder = keyreel.summary("keyframes", film.path, "--to", 7)["directory"]
    assert not is_computed("keyframes", "--method", "auto")
    assert is_computed("keyframes", "--model", loud)
    assert not is_computed("keyframes", "--model", shutil.copy(loud, tmp_path / "copy"))
    assert is_computed("keyframes", "--method", "coding")
    assert is_computed("summarize", "--model", still)
    assert not is_computed("skim", "--model", still, "--method", "coding")
    assert not is_computed("shots")

    keyreel("shots", film.path, "--to", 9)
    summary = read_summary(folder)
    assert summary["method"] == "coding"
    jsonschema.validate(summary, json.loads((ROOT / "docs/summary.schema.json").read_text()))
    assert is_computed("skim")
    assert read_summary(folder)["method"] == "auto"
    assert read_summary(folder)["runs"]["keyframes"] == summary["runs"]["keyframes"]


def test_a_batch_uses_the_model_for_every_video(keyreel, lesson, film, loud):
    summaries = keyreel.summaries("skim", lesson.path, film.path, "--model", loud)
    for each, summary in zip((lesson, film), summaries, strict=True):
        assert share_within(summary, each.stretches("SM")) > 0.95


def test_a_model_of_another_method_is_refused_at_once(keyreel, tmp_path, loud):
    result = keyreel("a.mp4", "b.mp4", "--method", "coding", "--model", loud, status=2)
    assert "is for method auto" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_coding_model_gets_the_kind_of_features_that_it_learned(
    keyreel, tmp_path, lesson, film, still
):
    hevc = as_hevc(film, tmp_path / "hevc.mp4")
    for video in (film, hevc):
        summary = keyreel.summary("skim", video.path, "--model", still, "--to", 25)
        assert share_within(summary, film.stretches("sS")) > 0.95

    (tmp_path / "set").mkdir()
    native = as_hevc(lesson, tmp_path / "set/lesson.mp4")
    model = train(keyreel, native, lesson.stretches("mM"), *CODING)
    as_it_is = keyreel.summary("skim", hevc.path, "--model", model, "--to", 25)
    assert share_within(as_it_is, film.stretches("mM")) > 0.95
    assert as_it_is["decoded_frames"] < 250 < summary["decoded_frames"]
    message = keyreel("skim", film.path, "--model", model, status=1).stderr
    assert "film.mp4: the model learned from HEVC as it is" in message


def test_without_a_model_the_coding_method_finds_each_shot(keyreel, film):
    summary = keyreel.summary(film.path, "--method", "coding")
    assert summary["method"] == "coding"
    assert set(film.shots_of(summary)) == set(range(len(film.shots)))
    assert share_within(summary, film.stretches("mM")) > 0.9


@pytest.mark.parametrize(("method", "coding"), [("auto", H264), ("coding", H264), ("coding", HEVC)])
def test_damage_met_while_measuring_is_reported(keyreel, tmp_path, loud, method, coding):
    video = encode(tmp_path / "a.mp4", small(pan(5, 150, 2)), *coding, "-g", 25)
    packet = probe(video, "packet=pos,size")["packets"][101]
    with video.open("r+b") as file:
        file.seek(int(packet["pos"]) + int(packet["size"]) // 2)
        file.write(b"\xff" * (int(packet["size"]) // 2))
    options = ("--model", loud) if method == "auto" else ("--method", method)
    for command in ("keyframes", "skim"):
        summary = keyreel.summary(command, video, *options, status=3)
        (lost,) = summary["runs"][command]["lost"]
        assert 3.7 < lost["start"] < lost["end"] < 5.1
        assert "damaged" in summary["warnings"][0]
        assert not any(lost["start"] <= k["time"] < lost["end"] for k in summary["keyframes"])

"""Folds, grids, baselines and the feature cache."""

import json
import shutil

import h5py
import numpy as np
import pytest
from studies import FRAMES_PER_PICK, evaluate, make_burst_clip, write_burst_labels, write_stored_set
from support import files_in, make_clip, make_truncated_clip

LEARNERS = [
    *("naive-bayes", "knn", "logistic", "tree", "forest", "balanced-forest", "xgboost"),
    *("lstm", "cnn", "ranker"),
]
STARTS = {"a.mp4": 1, "b.mp4": 4, "c.mp4": 8, "d.mp4": 6}
X265 = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=none")


@pytest.fixture(scope="module")
def original_bursts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bursts")
    for name, start in STARTS.items():
        make_burst_clip(folder / name, start)
    write_burst_labels(folder, STARTS)
    return folder


@pytest.fixture
def bursts(original_bursts, tmp_path):
    """Four videos whose labels mark their one burst of motion."""
    return shutil.copytree(original_bursts, tmp_path / "bursts")


def test_with_shuffled_labels_every_learner_scores_at_chance(keyreel, tmp_path):
    # Augmenting with a copy offers every test video to its own fold. Over 480 picks chance has a
    # standard error of 0.04; the last line shows what a leak would score.
    data = write_stored_set(tmp_path / "shuffled.h5", shuffled=True)
    copy = shutil.copy(data, tmp_path / "copy.h5")
    with h5py.File(copy, "r+") as file:
        for video in file.values():
            video["fps"] = 25
    keyreel("train", "--dataset", data, "-o", "leak")
    rows = evaluate(
        keyreel, data, "--augment", copy, "--folds", 2, "--model", "leak", "--learner", *LEARNERS
    )
    for learner in LEARNERS:
        assert abs(rows[f"stored {learner}"]["tau"]) < 0.12, learner
    assert rows["leak (trained on these)"]["tau"] > 0.6


def test_with_true_labels_every_learner_is_far_above_chance(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "true.h5")
    rows = evaluate(keyreel, data, "--folds", 2, "--learner", ",".join(LEARNERS))
    for learner in LEARNERS:
        assert rows[f"stored {learner}"]["tau"] > 0.45, learner


def test_lists_run_as_a_grid(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5")
    grid = ("--learner", "KNN,tree", "--subsampler", "none,pca", "--stepwise", "no,yes")
    rows = evaluate(keyreel, data, *grid).values()
    settings = [(r["learner"], r["subsampler"], r["stepwise"]) for r in rows if "learner" in r]
    assert settings == [
        (learner, subsampler, stepwise)
        for learner in ("knn", "tree")
        for subsampler in ("none", "pca")
        for stepwise in (False, True)
    ]
    assert "stored knn stepwise" in evaluate(keyreel, data, "--stepwise", "--learner", "knn")


def test_a_setting_that_fails_costs_only_its_row(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5", columns=1)
    with h5py.File(data, "r+") as file:
        for video in file.values():  # Only chosen picks are active.
            video["features"][:, 0] = video["features"][:, 0] > 0.3
    grid = ("--method", "auto", "--learner", "tree", "--subsampler", "activity,none")
    assert [name for name in evaluate(keyreel, data, *grid, status=1) if "tree" in name] == [
        "stored tree"
    ]
    assert "cus" in keyreel("evaluate", "--dataset", data, "--protocol", "cus", status=1).stderr


def test_a_model_of_several_people_keeps_its_best_share(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5")
    with h5py.File(data, "r+") as file:
        for video in file.values():  # Each of three people chooses a third of the wanted picks.
            wanted = video.pop("user_summary")[0]
            owner = np.arange(len(wanted)) // FRAMES_PER_PICK % 3
            people = np.stack([wanted * (owner == person) for person in range(3)])
            people[:, :FRAMES_PER_PICK] = 1
            video["user_summary"] = people
    row = evaluate(keyreel, data, "--learner", "logistic", protocol="union")["stored logistic"]
    assert row["precision"] > 0.9
    assert row["recall"] == pytest.approx(0.15 / 0.39, abs=0.08)


def test_the_seed_decides_the_result_and_the_threads_do_not(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5")

    def tau(*options):
        return evaluate(keyreel, data, "--learner", "forest", *options)["stored forest"]["tau"]

    assert tau("--threads", 1) == tau("--threads", 3) != tau("--seed", 1)


def test_a_split_file_decides_what_is_learned_and_tested(keyreel, tmp_path):
    data = write_stored_set(tmp_path / "set.h5")
    split = {"train_keys": ["video_1", "video_2"], "test_keys": ["video_5", "video_6"]}
    (tmp_path / "splits.json").write_text(json.dumps([split]))
    keyreel("train", "--dataset", write_stored_set(tmp_path / "two.h5", videos=2), "-o", "two")
    rows = evaluate(keyreel, data, "--splits", "splits.json", "--learner=forest", "--model=two")
    assert {row["videos"] for row in rows.values()} == {2}
    assert rows["stored forest"]["tau"] == rows["two"]["tau"]


def test_a_model_is_scored_apart_on_the_videos_that_it_learned_from(keyreel, tmp_path):
    keyreel("train", "--dataset", write_stored_set(tmp_path / "two.h5", videos=2), "-o", "two")
    rows = evaluate(keyreel, write_stored_set(tmp_path / "six.h5"), "--model", "two")
    counts = {name: row["videos"] for name, row in rows.items() if name[:3] in ("two", "ran")}
    assert counts == {
        "random": 6,
        "random (same 4)": 4,
        "two": 4,
        "random (same 2)": 2,
        "two (trained on these)": 2,
    }


def test_other_features_are_refused(keyreel, tmp_path):
    four = write_stored_set(tmp_path / "four.h5")
    five = write_stored_set(tmp_path / "five.h5", columns=5)
    keyreel("train", "--dataset", four, "-o", "model")
    assert "4 features" in keyreel("evaluate", "--dataset", five, "--model=model", status=1).stderr
    mixed = keyreel("train", "--dataset", four, "--augment", five, "-o", "other", status=1)
    assert "five.h5: it stores 5 features" in mixed.stderr
    no_video = keyreel("evaluate", "--dataset", four, "--method", "coding", status=1)
    assert "holds features and no videos" in no_video.stderr


@pytest.mark.parametrize("method", ["auto", "coding"])
def test_each_method_learns_the_labels_of_videos(keyreel, bursts, method):
    rows = evaluate(keyreel, bursts, "--method", method, "--learner", "forest", protocol="seconds")
    assert rows[f"{method} forest"]["f"] > 0.85 > 0.6 > rows["random"]["f"]
    assert rows[method]["videos"] == 4


def test_a_multiview_model_is_scored_by_what_it_would_keep(keyreel, bursts):
    tiny = ("--steps", 1, "--batch", 1, "--size", "16x16")
    keyreel("train", "--method", "multiview", bursts / "a.mp4", *tiny, "-o", "codes")
    rows = evaluate(keyreel, bursts, "--model", "codes")
    assert (rows["codes"]["videos"], rows["codes (trained on these)"]["videos"]) == (3, 1)
    assert rows["codes"]["tau"] > 0.4


def test_the_table_has_the_figures_of_the_json(keyreel, bursts):
    auto = evaluate(keyreel, bursts)["auto"]
    lines = [line.split() for line in keyreel("evaluate", "--dataset", bursts).stdout.splitlines()]
    headings = [line[0] for line in lines if "videos" in line[-3:-2]]
    assert headings == ["rank", "keyshot", "union", "seconds"]
    row = next(line for line in lines if line[:1] == ["auto"])
    assert row[1:4] == [f"{auto['tau']:.3f}", "±", f"{auto['tau_sd']:.3f}"]


def test_missing_and_damaged_videos_are_named_and_the_rest_go_on(keyreel, bursts):
    (bursts / "b.mp4").unlink()
    run = keyreel("train", "--dataset", bursts, "-o", "model")
    assert "1 of 4 labelled videos missing: b.mp4" in run.stderr
    assert "of 3 videos" in run.stdout

    make_truncated_clip(bursts / "a.mp4")
    write_burst_labels(bursts, STARTS | {"a.mp4": 0})
    (bursts / "labels.csv").write_text((bursts / "labels.csv").read_text().replace("0,3", "0,1"))
    for _ in range(2):  # The cache must not hide it.
        assert "a.mp4" in keyreel("evaluate", "--dataset", bursts, status=3).stderr


def test_the_cache_follows_content_and_survives_damage(keyreel, bursts, tmp_path):
    cache = tmp_path / "cache"

    def tau():
        return evaluate(keyreel, bursts, "--cache", cache)["auto"]["tau"]

    def stamps():
        return {file: file.stat().st_ino for file in cache.iterdir()}

    first, stored = tau(), stamps()
    assert len(stored) == 4
    (bursts / "a.mp4").touch()
    assert (tau(), stamps()) == (first, stored)

    whole = files_in(cache)
    for cut, file in enumerate(stored):
        content = file.read_bytes()
        file.write_bytes(content[: cut * 40] if cut else content[:-1] + bytes([content[-1] ^ 1]))
    assert (tau(), files_in(cache)) == (first, whole)

    make_burst_clip(bursts / "a.mp4", 8.5)
    assert tau() < first


def test_a_cache_that_cannot_be_written_costs_only_time(keyreel, bursts):
    run = keyreel("train", "--dataset", bursts, "--cache", bursts / "a.mp4/cache", "-o", "model")
    assert run.stderr.count("--cache") == 1


def test_hevc_is_read_as_it_is_only_if_all_videos_are_hevc(keyreel, bursts, tmp_path):
    hevc = tmp_path / "hevc"
    make_burst_clip(hevc / "h.mp4", 2, *X265)
    write_burst_labels(hevc, {"h.mp4": 2})
    train = ("train", "--method", "coding", "--learner", "tree", "--dataset", hevc)
    keyreel(*train, "-o", "as-it-is")
    keyreel(*train, "--reencode", "-o", "asked")
    keyreel(*train, "--augment", bursts, "-o", "mixed")
    rows = evaluate(keyreel, bursts, "--model", "asked", "mixed")
    assert rows["asked"]["videos"] == rows["mixed (trained on these)"]["videos"] == 4
    refused = keyreel("evaluate", "--dataset", bursts, "--model", "as-it-is", status=1)
    assert "--reencode" in refused.stderr


def test_train_replaces_a_model_only_when_told_and_never_its_data(keyreel, bursts):
    (bursts / "labels.csv").rename(bursts / "labels.txt")
    before = files_in(bursts)
    keyreel("train", "--dataset", bursts, "-o", "model")
    assert "--overwrite" in keyreel("train", "--dataset", bursts, "-o", "model", status=1).stderr
    keyreel("train", "--dataset", bursts, "-o", "model", "--overwrite")
    for name in ("a.mp4", "labels.txt"):
        keyreel("train", "--dataset", bursts, "-o", bursts / name, "--overwrite", status=1)
    assert files_in(bursts) == before


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (("--learner", "svm"), "naive-bayes, knn"),
        (("--protocol", "rank,f1"), "'f1'"),
        (("--folds", "1"), "from 2"),
        (("--subsampler", "pca"), "--learner"),
        (("--learner", "tree", "--device", "cuda"), "lstm and cnn"),
        (("--folds", "3", "--splits", "s.json"), "excludes"),
    ],
)
def test_wrong_options_say_what_would_be_right(keyreel, options, advice):
    assert advice in keyreel("evaluate", "--dataset", ".", *options, status=2).stderr


@pytest.mark.parametrize("method", ["auto", "coding"])
def test_cus_scores_the_key_frames_that_the_method_really_picks(keyreel, tmp_path, method):
    shots = ("testsrc2", "testsrc", "mandelbrot", "smptebars", "rgbtestsrc", "yuvtestsrc")
    coding = (*X265[:-1], "log-level=none:keyint=25:scenecut=0:open-gop=0")
    video = make_clip(tmp_path / "ovp/database/v21.mp4", *coding, shots=shots, size="160x96")
    summary = keyreel.summary("keyframes", video, "--method", method)
    person = tmp_path / "ovp/UserSummary/v21/user1"
    person.mkdir(parents=True)
    for keyframe in summary["keyframes"]:
        still = summary["directory"] / keyframe["image"]
        shutil.copy(still, person / f"Frame{keyframe['frame'] + 1}.jpeg")
    row = evaluate(keyreel, "ovp", "--method", method, protocol="cus")[method]
    assert len(summary["keyframes"]) >= len(shots) - 1
    assert (row["cusa"], row["cuse"]) == (1, 0)

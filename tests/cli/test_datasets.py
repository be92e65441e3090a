"""Data sets and feature files as other programs write and read them."""

import json
import struct
import zlib

import h5py
import numpy as np
import pytest
from scipy import io, stats
from studies import evaluate, make_burst_clip, write_burst_labels
from support import make_clip

FRAMES = 90
PICKS = np.arange(0, FRAMES, 15)
RANDOM = np.random.default_rng(0)
GRADES = RANDOM.integers(1, 6, size=(3, FRAMES)).astype(float)
CHOICES = (GRADES > 3).astype(float)
SCORES = RANDOM.normal(size=FRAMES)


def write_scores(folder, name="video_1", scores=SCORES):
    path = folder / "scores.json"
    path.write_text(json.dumps({name: list(scores)}))
    return path


def assert_ranks_match(keyreel, dataset, scores_file, people, scores=SCORES):
    """Tau equals SciPy's only if each person's label for each frame was read into its place."""
    rows = evaluate(keyreel, dataset, "--scores", scores_file)
    (row,) = (row for name, row in rows.items() if "scores" in name)
    expected = np.mean([stats.kendalltau(person, scores).statistic for person in people])
    assert row["tau"] == pytest.approx(expected, abs=1e-6)


def report_on(keyreel, dataset):
    run = keyreel("evaluate", "--dataset", dataset, "--protocol", "rank", "--json")
    return json.loads(run.stdout)["datasets"][0]


def refusal(keyreel, dataset, *options):
    """The one line that a faulty file gets: its library prints nothing."""
    (line,) = keyreel("evaluate", "--dataset", dataset, *options, status=1).stderr.splitlines()
    return line


def tvsum_fields(name, grades):
    """As MATLAB has them: a row for each frame."""
    return {"video": name, "length": 3.6, "nframes": FRAMES, "user_anno": grades.T}


def write_tvsum_7_3(path, videos):
    with h5py.File(path, "w", userblock_size=512) as file:
        for field in videos[0]:
            references = []
            for number, video in enumerate(videos):
                value = video[field]
                if isinstance(value, str):
                    value = np.array([ord(letter) for letter in value], dtype=np.uint16)
                stored = file.create_dataset(f"#refs#/{field}{number}", data=np.atleast_2d(value).T)
                references.append([stored.ref])
            file.create_dataset(f"tvsum50/{field}", data=references, dtype=h5py.ref_dtype)


def write_tvsum_5(path, videos):
    rows = [tuple(video.values()) for video in videos]
    io.savemat(path, {"tvsum50": np.array(rows, dtype=[(field, object) for field in videos[0]])})


@pytest.mark.parametrize("write", [write_tvsum_7_3, write_tvsum_5])
def test_tvsum_in_both_matlab_formats(keyreel, tmp_path, write):
    (tmp_path / "set/matlab").mkdir(parents=True)
    videos = [tvsum_fields("zed", GRADES), tvsum_fields("abc", GRADES[:, ::-1])]
    write(tmp_path / "set/matlab/ydata-tvsum50.mat", videos)
    assert_ranks_match(keyreel, "set", write_scores(tmp_path), GRADES)


def write_summe(path, compressed=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    numbered = CHOICES * np.cumsum(np.diff(CHOICES, prepend=0) > 0, axis=1)
    variables = {"user_score": numbered.T.astype(np.uint8), "nFrames": FRAMES, "FPS": 15.0}
    io.savemat(path, variables, do_compression=compressed)
    return path


def test_summe_reads_segment_numbers_as_choices(keyreel, tmp_path):
    write_summe(tmp_path / "set/GT/Bike Polo.mat")
    assert_ranks_match(keyreel, "set/GT", write_scores(tmp_path, "Bike Polo"), CHOICES)


def test_summe_takes_the_mp4_and_says_what_is_missing_or_too_short(keyreel, tmp_path):
    for name in ("Jumps", "Scuba"):
        write_summe(tmp_path / f"set/GT/{name}.mat")
    make_clip(tmp_path / "set/videos/Jumps.mp4", shots=["testsrc"], size="64x36")
    (tmp_path / "set/videos/Jumps.webm").write_bytes(b"never opened")
    report = report_on(keyreel, "set/videos")
    assert (report["layout"], report["labelled"], report["missing"]) == ("SumMe", 2, ["Scuba"])
    (warning,) = report["warnings"]
    assert warning.endswith("Jumps.mp4: lasts 1.0 s, but its labels cover 6.0 s")


def test_a_stream_that_matlab_left_open_is_read(keyreel, tmp_path):
    path = write_summe(tmp_path / "GT/a.mat", compressed=False)
    plain = path.read_bytes()
    end = 136 + struct.unpack_from("<I", plain, 132)[0]
    packer = zlib.compressobj()
    packed = packer.compress(plain[128:end]) + packer.flush(zlib.Z_SYNC_FLUSH)
    path.write_bytes(plain[:128] + struct.pack("<II", 15, len(packed)) + packed + plain[end:])
    assert_ranks_match(keyreel, path, write_scores(tmp_path, "a"), CHOICES)


@pytest.mark.parametrize(
    ("compressed", "damage"),
    [
        (True, lambda data: data[:-10]),
        (True, lambda data: data[:-1] + bytes([data[-1] ^ 1])),  # The checksum.
        (False, lambda data: data[:160] + struct.pack("<I", 10**5) + data[164:]),  # The rows.
    ],
)
def test_a_damaged_matlab_file_is_refused(keyreel, tmp_path, compressed, damage):
    path = write_summe(tmp_path / "GT/a.mat", compressed)
    path.write_bytes(damage(path.read_bytes()))
    assert refusal(keyreel, "GT").endswith("a.mat: is truncated or damaged")


def write_store(path, **changes):
    """One video. A change to None leaves that member out, and a function makes it itself."""
    members = {
        "features": np.ones((len(PICKS), 2), dtype=np.float16),
        "picks": PICKS,
        "n_frames": FRAMES,
        "change_points": [[0, 29], [30, FRAMES - 1]],
        "user_summary": CHOICES.astype(bool),
        "video_name": "Fête",
    }
    with h5py.File(path, "w") as file:
        video = file.create_group("video_1")
        for name, value in (members | changes).items():
            if callable(value):
                value(video, name)
            elif value is not None:
                video[name] = value
    return path


def held(values):
    """Each pick's value for every frame up to the next pick."""
    return np.repeat(values[..., PICKS], 15, axis=-1)


BARE = dict.fromkeys(["picks", "n_frames", "change_points", "user_summary", "video_name"])


@pytest.mark.parametrize(
    ("changes", "people"),
    [
        ({}, CHOICES),
        ({"user_summary": CHOICES.T, "n_frames": [FRAMES]}, CHOICES),
        ({"user_scores": (GRADES - 1) / 4}, GRADES),
        ({"user_scores": GRADES[:, PICKS]}, held(GRADES)),
        (BARE | {"gtsummary": CHOICES[1, PICKS], "gtscore": SCORES[PICKS]}, held(CHOICES[1:2])),
        (BARE | {"gtscore": GRADES[0, PICKS] / 5}, held(GRADES[:1])),
    ],
)
def test_feature_files_with_any_of_the_usual_members(keyreel, tmp_path, changes, people):
    store = write_store(tmp_path / "set.h5", **changes)
    assert_ranks_match(keyreel, store, write_scores(tmp_path), people)


# Of these, 13 frames may be kept: the first two segments, or the third.
POINTS = [[0, 5], [6, 11], [12, 23], [24, FRAMES - 1]]
THIRD = np.repeat([0.0, 1, 0], [12, 12, FRAMES - 24])


def keyshot_f(keyreel, dataset, scores_file, protocol="keyshot"):
    rows = evaluate(keyreel, dataset, "--scores", scores_file, protocol=protocol)
    (row,) = (row for name, row in rows.items() if "scores" in name)
    return row["f"]


def test_scores_meet_the_knapsack_unshifted(keyreel, tmp_path):
    """0.4 twice beats 0.6 and loses to 0.9. Shifted down or up, one of them would turn."""
    chosen = write_store(tmp_path / "a.h5", change_points=POINTS, user_summary=THIRD)
    assert keyshot_f(keyreel, chosen, write_scores(tmp_path, scores=0.4 + 0.2 * THIRD)) == 0
    graded = write_store(
        tmp_path / "b.h5", change_points=POINTS, user_summary=None, user_scores=0.4 + 0.5 * THIRD
    )
    assert keyshot_f(keyreel, graded, write_scores(tmp_path, scores=THIRD)) == 1


@pytest.mark.parametrize("protocol", ["keyshot", "union"])
def test_stored_summaries_go_before_those_of_grades(keyreel, tmp_path, protocol):
    store = write_store(
        tmp_path / "set.h5", change_points=POINTS, user_summary=THIRD, user_scores=5 - 4 * THIRD
    )
    assert keyshot_f(keyreel, store, write_scores(tmp_path, scores=THIRD), protocol) == 1


def test_gtscore_teaches_a_model_that_has_no_grades(keyreel, tmp_path):
    features = np.stack([np.arange(6.0), np.ones(6)], axis=1)
    rising = np.arange(FRAMES) >= 45
    for gtscore, sign in ((np.arange(6) / 5, 1), (np.arange(6)[::-1] / 5, -1)):
        store = write_store(
            tmp_path / "set.h5", features=features, user_summary=rising, gtscore=gtscore
        )
        keyreel("train", "--dataset", store, "--learner", "logistic", "--overwrite", "-o", "model")
        rows = evaluate(keyreel, store, "--model", "model")
        assert sign * rows["model (trained on these)"]["tau"] > 0.5


def test_rank_against_summaries_gets_a_warning_except_on_summe(keyreel, tmp_path):
    (warning,) = report_on(keyreel, write_store(tmp_path / "tvsum.h5"))["warnings"]
    assert "tvsum.h5: has no user_scores, so rank is against summaries" in warning
    assert not report_on(keyreel, write_store(tmp_path / "summe.h5"))["warnings"]
    assert not report_on(keyreel, write_store(tmp_path / "a.h5", user_scores=GRADES))["warnings"]


@pytest.mark.parametrize(
    ("changes", "is_used"),
    [
        ({"video_name": "Scuba"}, True),
        ({"video_name": None}, True),
        ({"video_name": None, "n_frames": 99}, False),
        ({"video_name": "Jumps"}, False),
    ],
)
def test_a_published_folder_takes_its_feature_files_segments(keyreel, tmp_path, changes, is_used):
    for name in ("Jumps", "Scuba"):
        write_summe(tmp_path / f"set/GT/{name}.mat")
    store = write_store(tmp_path / "set/any.h5", change_points=POINTS, **changes)
    with h5py.File(store, "a") as file:
        file.move("video_1", "video_2")
        file["video_1/change_points"] = POINTS
        file["video_1/n_frames"] = FRAMES
    assert ("random" in evaluate(keyreel, "set", protocol="keyshot")) == is_used


def test_an_unreadable_video_fails_and_a_truncated_one_is_damage(keyreel, tmp_path):
    for name, start in (("a.mp4", 2), ("b.mkv", 8)):
        video = make_burst_clip(tmp_path / "set" / name, start, "-c:v", "mjpeg")
    write_burst_labels(tmp_path / "set", {"a.mp4": 2, "b.mkv": 8})
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    run = keyreel("train", "--dataset", "set", "--cache", "cache", "-o", "model", status=3)
    assert "which cuts off 1 of its labelled clips" in run.stderr
    assert (tmp_path / "model").exists()

    video.write_text("no video")
    run = keyreel("evaluate", "--dataset", "set", "--cache", "cache", "--json", status=1)
    report = json.loads(run.stdout)["datasets"][0]
    assert (report["labelled"], report["missing"], len(report["errors"])) == (2, [], 1)


@pytest.mark.parametrize("place", ["Fête", "video_1/score"])
def test_scores_for_each_pick_in_hdf5(keyreel, tmp_path, place):
    with h5py.File(tmp_path / "scores.h5", "w") as file:
        file[place] = SCORES[PICKS][None]
    store = write_store(tmp_path / "set.h5")
    assert_ranks_match(keyreel, store, "scores.h5", CHOICES, held(SCORES))


def test_a_feature_file_is_no_score_file(keyreel, tmp_path):
    store = write_store(tmp_path / "set.h5", gtscore=SCORES[PICKS])
    assert refusal(keyreel, store, "--scores", store).endswith("video_1: has no 'score'")


def stored_with(**options):
    return lambda group, name: group.create_dataset(name, dtype="f4", **options)


def virtual(group, name):
    layout = h5py.VirtualLayout((6, 2), "f4")
    layout[:] = h5py.VirtualSource("other.h5", "video_1/features", (6, 2))
    group.create_virtual_dataset(name, layout)


def linked_through_a_soft_link(group, name):
    group["door"] = h5py.ExternalLink("other.h5", "video_1")
    group[name] = h5py.SoftLink(f"/video_1/door/{name}")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"picks": h5py.ExternalLink("other.h5", "video_1/picks")}, "picks: lies in another file"),
        ({"picks": linked_through_a_soft_link}, "picks: lies in another file"),
        ({"features": virtual}, "features: lies in another file"),
        ({"features": stored_with(shape=(6, 2), external="other.h5")}, "lies in another file"),
        ({"features": stored_with(shape=(10**7, 9), chunks=(9, 9))}, "more than the file can hold"),
        ({"features": stored_with(shape=(6, 2), compression="lzf")}, "compressed by a plug-in"),
        ({"features": np.full((6, 2), np.nan)}, "features: value 1 is nan"),
        ({"features": "text"}, "features: does not hold numbers"),
        ({"features": None}, "has no 'features'"),
        ({"picks": PICKS[1:]}, "picks: has 5 values for 6 rows"),
        ({"picks": PICKS[::-1]}, "picks: its frames must rise"),
        ({"picks": PICKS * 2}, "has features beyond its 90 frames"),
        ({"user_summary": CHOICES[:, 1:]}, "user_summary: has 3 x 89 values"),
        ({"user_summary": None}, "has no labels"),
        (
            {"change_points": [[0, 29], [30, 200]]},
            "segment 2 (30 to 200) is out of order or beyond",
        ),
    ],
)
def test_a_faulty_feature_file_is_refused(keyreel, tmp_path, changes, cause):
    write_store(tmp_path / "other.h5")
    line = refusal(keyreel, write_store(tmp_path / "set.h5", **changes))
    assert "set.h5: video_1: " in line
    assert cause in line


def test_a_truncated_feature_file_is_refused(keyreel, tmp_path):
    store = write_store(tmp_path / "set.h5")
    store.write_bytes(store.read_bytes()[:3000])
    assert refusal(keyreel, store).endswith("set.h5: is truncated or damaged")


def test_labels_from_a_spreadsheet_give_the_clean_files_model(keyreel, tmp_path):
    make_burst_clip(tmp_path / "set/Fête.mp4", 2)
    make_burst_clip(tmp_path / "set/trip.mp4", 6)
    clean = "video,user,start,end\nFête.mp4,me,2,5.5\ntrip.mp4,me,6.25,9\n".encode()
    saved = "Clips;;;\r\nEND;Start;Video;User\r\n;;;\r\n0:09;6,25;TRIP;Me\r\n0:05.5;2;fête;me\r\n"
    models = set()
    for text in (clean, saved.encode("utf-8-sig"), saved.encode("utf-16"), saved.encode("cp1252")):
        (tmp_path / "set/labels.csv").write_bytes(text)
        keyreel("train", "--dataset", "set", "--cache", "cache", "--overwrite", "-o", "model")
        models.add((tmp_path / "model").read_bytes())
    assert len(models) == 1


def test_the_three_feature_formats_hold_the_same_numbers(keyreel, clip, tmp_path):
    for name in ("t.csv", "t.NPY", "t.h5"):
        keyreel("features", clip, "-o", name)
    header = (tmp_path / "t.csv").read_text().splitlines()[0].split(",")
    text = np.loadtxt(tmp_path / "t.csv", delimiter=",", skiprows=1)
    array = np.load(tmp_path / "t.NPY")
    with h5py.File(tmp_path / "t.h5") as file:
        assert header == ["time", *file["names"].asstr()]
        np.testing.assert_array_equal(array, np.column_stack([file["time"], file["features"]]))
    np.testing.assert_array_equal(text.astype(np.float32), array.astype(np.float32))
    np.testing.assert_array_equal(array[:, 0], [0, 1, 2, 3])

"""Data sets and feature files as other programs write and read them."""

import json
import struct
import zlib

import h5py
import numpy as np
import pytest
from scipy import io, stats
from studies import evaluate, make_burst_clip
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

"""`train --method multiview` and `features --set latent`."""

import re
import shutil
import signal

import numpy as np
import pytest
from support import (
    Keyreel,
    ffmpeg,
    files_in,
    make_truncated_clip,
    mean_difference,
    read_image,
)

TRAIN = ("train", "--method", "multiview", "-o", "m.kr")
TINY = ("--size", "33x17", "--batch", 1)
LATENT = ("features", "--set", "latent", "--overwrite")
COURSE = (*TINY, "--steps", 70)


@pytest.fixture(scope="module")
def road(tmp_path_factory):
    """Four seconds of an empty scene, which a red box crosses during the third."""
    path = tmp_path_factory.mktemp("road") / "road.mp4"
    scene = "color=0x607060:160x96:10:d=4[road];color=red:30x30:10[box];"
    crossing = "[road][box]overlay=x='(t-2)*190-30':y=40:shortest=1"
    ffmpeg("-filter_complex", scene + crossing, "-g", 10, path)
    return path


@pytest.fixture(scope="module")
def trained(road, tmp_path_factory):
    """The folder of an unbroken run, and what it printed."""
    folder = tmp_path_factory.mktemp("trained")
    return folder, Keyreel(folder)(*TRAIN, road.parent, *COURSE)


def test_learns_from_the_moving_stretch_and_shows_its_work(trained):
    folder, run = trained
    assert set(files_in(folder)) == {"m.kr", "m.kr.png"}
    assert re.findall(r"step (\d+): loss 0\.\d+", run.stderr) == ["50", "70"]
    assert 5 <= int(re.search(r"70 steps on (\d+) frames of 1 video", run.stdout)[1]) <= 15

    # The second row's first pair: 33x17 pictures, nine times as large.
    sheet = read_image(folder / "m.kr.png")
    original, rebuilt = (sheet[205:358, left : left + 297] for left in (24, 325))
    box = original[..., 0] > 200
    assert box.any()
    by_background = mean_difference(original[box], original[0, 0])
    assert 0 < mean_difference(original[box], rebuilt[box]) < 0.8 * by_background


def test_resumes_to_the_unbroken_runs_model(keyreel, road, trained):
    def interrupt(after, by):
        with keyreel.start(*TRAIN, road, *COURSE) as process:
            assert after in process.stderr.readline()
            process.send_signal(by)
            process.communicate()
        assert process.returncode == -by
        assert not (keyreel.folder / "m.kr").exists()

    interrupt("step 50", signal.SIGKILL)
    interrupt("resuming after step 50", signal.SIGINT)
    kept = files_in(keyreel.folder)
    assert set(kept) == {"m.kr.checkpoint"}
    assert "--overwrite starts anew" in keyreel(*TRAIN, road, *COURSE, "--seed", 1, status=1).stderr
    assert files_in(keyreel.folder) == kept

    assert "resuming after step" in keyreel(*TRAIN, road, *COURSE, "--threads", 1).stderr
    assert files_in(keyreel.folder) == files_in(trained[0])


def test_codes_without_a_model_follow_the_motion_at_any_thread_count(keyreel, road):
    for threads in (1, 3):
        keyreel(
            *LATENT, road, "--from", 1.5, "--to", 3, "--threads", threads, "-o", f"{threads}.npy"
        )
    table = np.load(keyreel.folder / "1.npy")
    assert np.array_equal(table, np.load(keyreel.folder / "3.npy"))
    assert table.shape == (15, 1 + 3 * 1024)
    np.testing.assert_allclose(table[:, 0], np.arange(15, 30) / 10, atol=1e-6)
    from_empty = np.linalg.norm(table[:, 1:] - table[0, 1:], axis=1)
    assert from_empty[7:14].min() > 10 * from_empty[:5].max()


def test_grey_damaged_and_unusable_inputs(keyreel, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=11x7", "-frames", 1, "-pix_fmt", "gray", "-c:v", "ffv1",
           tmp_path / "grey.mkv")  # fmt: skip
    make_truncated_clip(tmp_path / "cut.mp4")
    run = keyreel(*TRAIN, "grey.mkv", "cut.mp4", "gone.mp4", *TINY, "--steps", 1, status=1)
    assert "of 2 videos" in run.stdout
    assert "warning: cut.mp4: " in run.stderr
    assert "gone.mp4: " in run.stderr

    keyreel(*LATENT, "grey.mkv", "-o", "grey.csv")
    header, row = (tmp_path / "grey.csv").read_text().splitlines()
    assert header.split(",")[1::1024] == ["r_0", "g_0", "b_0"]
    red, green, blue = np.array(row.split(",")[1:], float).reshape(3, -1)
    np.testing.assert_allclose([green, blue], [red, red], atol=1e-6)
    keyreel(*LATENT, "cut.mp4", "--model", "m.kr", "-o", "cut.npy", status=3)


def test_frames_are_encoded_upright(keyreel, road, trained, tmp_path):
    ffmpeg("-i", road, "-vf", "transpose=clock", "-qp", 0, tmp_path / "lying.mp4")
    ffmpeg("-display_rotation", 90, "-i", tmp_path / "lying.mp4", "-c", "copy", tmp_path / "up.mp4")
    codes = []
    for video in (road, "up.mp4"):
        keyreel(*LATENT, video, "--model", trained[0] / "m.kr", "-o", "codes.npy")
        codes.append(np.load(tmp_path / "codes.npy")[22:29, 1:])
    assert np.linalg.norm(codes[0] - codes[1]) < 0.2 * np.linalg.norm(codes[0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (TRAIN, "name at least one"),
        ((*TRAIN, "v.mp4", "--learner", "knn"), "--learner is not for --method multiview"),
        ((*TRAIN, "--dataset", "."), "--dataset is not for --method multiview"),
        (("train", "--dataset", ".", "-o", "m.kr", "--steps", 5), "--steps is only for"),
        ((*TRAIN, "v.mp4", "--size", "320"), "write it like 320x256"),
        ((*TRAIN, "v.mp4", "--size", "8x64"), "from 16 to 1024"),
        ((*TRAIN, "v.mp4", "--gradient-weight", "nan"), "--gradient-weight"),
    ],
)
def test_wrong_usage(keyreel, arguments, message):
    assert message in keyreel(*arguments, status=2).stderr


def test_loses_no_file(keyreel, road, tmp_path):
    shutil.copy(road, tmp_path / "m.kr")
    assert "is one of the videos" in keyreel(*TRAIN, "m.kr", "--overwrite", status=1).stderr
    (tmp_path / "m.kr").rename(tmp_path / "m.kr.png")
    assert "m.kr.png: already exists" in keyreel(*TRAIN, road, status=1).stderr
    assert files_in(tmp_path) == {"m.kr.png": road.read_bytes()}

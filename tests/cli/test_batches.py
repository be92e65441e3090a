"""Many inputs: folders, equal names, bad files and worker processes."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from support import ffmpeg, make_truncated_clip, read_summary, wait_until


@pytest.fixture
def copy(clip, tmp_path):
    """Copies the clip to each name and returns the names."""

    def copy_to(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(clip, tmp_path / name)
        return names

    return copy_to


def folders(keyreel, *arguments):
    """Each result folder's name by its source, in the order printed."""
    return {
        os.path.relpath(summary["source"]["path"], keyreel.folder): summary["directory"].name
        for summary in keyreel.summaries("shots", *arguments)
    }


def test_a_folder_means_the_videos_under_it(keyreel, copy, tmp_path):
    videos = copy("in/a.mp4", "in/deep/B.MOV", "in/deep/recorder.xyz")
    copy("in/._a.mp4", "in/.trash/old.mp4")
    root = tmp_path / "in"
    ffmpeg("-i", root / "a.mp4", "-frames:v", 1, root / "a.png")
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", root / "song.mp4")
    for name in ("a.txt", "a.sidecar", "index.ts", "README"):
        (root / name).write_text("no video here\n" * 99)
    (root / "deep/loop").symlink_to(root)
    os.mkfifo(root / "pipe.mp4")

    expected = dict(zip(videos, ("a", "B", "recorder"), strict=True))
    keyreel("in", "-o", "in/out")
    assert list(folders(keyreel, "in", "in/a.mp4", "-o", "in/out").items()) == list(
        expected.items()
    )
    assert sorted(path.name for path in (root / "out").iterdir()) == sorted(expected.values())


@pytest.mark.parametrize("names", [[], ["notes.txt"], ["a.unknown", "b.unknown"]])
def test_a_folder_without_videos_is_an_error(keyreel, tmp_path, names):
    for name in names:
        (tmp_path / name).write_text("words")
    assert keyreel(".", status=1).stderr == "keyreel: .: no videos in this folder\n"


def test_equal_names_get_folders_whatever_their_order(keyreel, copy):
    names = copy("a/trip.mp4", "b/trip.mp4", "b/trip.mkv", "b/other.mp4")
    forward = folders(keyreel, *names, "-o", "one")
    assert forward == folders(keyreel, *reversed(names), "-o", "two")
    assert len(set(forward.values())) == 4
    assert forward["b/other.mp4"] == "other"
    assert folders(keyreel, names[1], "-o", "one").items() <= forward.items()


def test_equal_names_never_collide_across_runs(keyreel, copy):
    first, second = copy("a/trip.mp4", "b/trip.mp4")
    apart = folders(keyreel, first) | folders(keyreel, second)
    assert apart[first] == "trip"
    assert apart[second].startswith("trip-")
    assert folders(keyreel, second, first) == apart


def test_equal_names_never_collide_in_runs_at_once(keyreel, copy):
    runs = [
        keyreel.start("shots", "--json", name) for name in copy("a/x.mp4", "b/x.mp4", "c/x.mp4")
    ]
    assert len({json.loads(run.communicate()[0])["directory"] for run in runs}) == 3


def test_bad_files_are_named_and_the_rest_run(keyreel, copy, tmp_path):
    good = copy("in/a.mp4", "in/m.mp4", "in/z.mp4")
    (tmp_path / "in/broken.mp4").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "in/empty.mkv").touch()
    done = keyreel("shots", "missing\x1b.mp4", "in", "--json", "--threads", 3, status=1)
    named = [line.split(": ")[1] for line in done.stderr.splitlines()]
    assert named == ["missing\\x1b.mp4", "in/broken.mp4", "in/empty.mkv"]
    printed = [json.loads(line)["source"]["path"] for line in done.stdout.splitlines()]
    assert printed == [str(tmp_path / name) for name in good]
    assert sorted(path.name for path in (tmp_path / "summaries").iterdir()) == ["a", "m", "z"]


def test_damage_exits_with_3_unless_an_input_failed(keyreel, clip, tmp_path):
    cut = make_truncated_clip(tmp_path / "cut.mp4")
    assert "cut.mp4: warning: " in keyreel("keyframes", cut, clip, status=3).stderr
    keyreel("keyframes", cut, "--skip-existing", status=3)
    keyreel("keyframes", cut, "missing.mp4", status=1)


def workers_of(process):
    tasks = Path(f"/proc/{process.pid}/task")
    return [int(pid) for path in tasks.glob("*/children") for pid in path.read_text().split()]


@pytest.fixture
def stalled_batch(keyreel, copy, tmp_path):
    """A batch, and its first worker, which waits on a pipe."""
    os.mkfifo(tmp_path / "stalled.mp4")
    inputs = ["stalled.mp4", *copy("a.mp4", "b.mp4")]
    with (
        keyreel.start("keyframes", *inputs, "--threads", 1) as batch,
        (tmp_path / "stalled.mp4").open("wb"),
    ):
        (worker,) = workers_of(batch)
        yield batch, worker
        batch.kill()


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_crash_costs_one_file(stalled_batch, tmp_path):
    batch, worker = stalled_batch
    os.kill(worker, signal.SIGKILL)
    assert batch.communicate()[1] == "keyreel: stalled.mp4: its worker died: Killed\n"
    assert batch.returncode == 1
    assert all(read_summary(tmp_path / "summaries" / name)["keyframes"] for name in "ab")


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_batch(stalled_batch, tmp_path, sent):
    batch, worker = stalled_batch
    batch.send_signal(sent)
    assert batch.wait() == -sent
    wait_until(lambda: not is_running(worker))
    assert not list(tmp_path.rglob("summary.json"))

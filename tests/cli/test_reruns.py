"""A result folder across runs, edits, kills and full disks."""

import json
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest
from support import files_in, make_clip, make_truncated_clip, read_summary, wait_until


@pytest.fixture
def video(clip, tmp_path):
    return Path(shutil.copy(clip, tmp_path))


@pytest.fixture
def folder(keyreel, video):
    """The result of four key frames."""
    return keyreel.summary("keyframes", video, "-n", 4)["directory"]


def edit(folder, **changes):
    (folder / "summary.json").write_text(json.dumps(read_summary(folder) | changes))


def stills(folder):
    return sorted(path.name for path in (folder / "keyframes").iterdir())


def test_a_rerun_replaces_only_its_own_section(keyreel, video, folder):
    before = files_in(folder / "keyframes"), read_summary(folder)["keyframes"]
    shots = keyreel.summary("shots", video)["shots"]
    assert (files_in(folder / "keyframes"), read_summary(folder)["keyframes"]) == before
    assert (folder / "storyboard.jpg").is_file()

    (folder / "keyframes/mine.txt").write_text("mine")
    assert keyreel.summary("keyframes", video, "-n", 2, "--format", "png")["shots"] == shots
    assert stills(folder) == ["0001.png", "0002.png", "mine.txt"]


def test_damage_is_recorded_once_and_goes_with_its_source(keyreel, tmp_path):
    video = make_truncated_clip(tmp_path / "cut.mp4")
    first = keyreel.summary("shots", video, status=3)
    assert first["warnings"]
    assert keyreel.summary("keyframes", video, "-n", 1, status=3)["lost"] == first["lost"]

    make_clip(video)
    mended = keyreel.summary("shots", video)
    assert (mended["warnings"], mended["lost"]) == ([], [])


def test_results_are_the_same_at_any_thread_count(keyreel, video, folder):
    before = files_in(folder)
    for threads in (1, 5):
        keyreel("keyframes", video, "-n", 4, "--threads", threads)
        assert files_in(folder) == before


def test_sections_of_a_changed_source_go(keyreel, video, folder):
    make_clip(video, shots=["smptebars"])
    assert "keyframes" not in keyreel.summary("shots", video)
    assert sorted(path.name for path in folder.iterdir()) == [".keyreel", "summary.json"]


def test_a_moved_source_keeps_its_folder(keyreel, video, folder, tmp_path):
    (tmp_path / "moved").mkdir()
    moved = video.rename(tmp_path / "moved/trip.mp4")
    summary = keyreel.summary("shots", moved)
    assert (summary["directory"], summary["source"]["path"]) == (folder, str(moved))
    assert len(summary["keyframes"]) == 4


def test_an_edited_summary_needs_overwrite(keyreel, video, folder):
    kept = read_summary(folder)["keyframes"][:2]
    edit(folder, keyframes=kept)
    before = files_in(folder)
    assert "--overwrite" in keyreel("shots", video, status=1).stderr
    assert files_in(folder) == before

    # Overwriting one section neither loses nor unprotects the edits to another.
    assert keyreel.summary("shots", video, "--overwrite")["keyframes"] == kept
    keyreel("keyframes", video, status=1)
    keyreel("keyframes", video, "--overwrite")
    keyreel("keyframes", video)


def test_a_typo_in_the_summary_costs_no_other_section(keyreel, video, folder):
    file = folder / "summary.json"
    file.write_text(file.read_text().replace('"schema":', '"schema"'))
    before = files_in(folder)
    for options in ([], ["--overwrite"]):
        message = keyreel("skim", video, *options, status=1).stderr
        assert "line 2" in message
        assert "mend summary.json, or delete it" in message
        assert files_in(folder) == before
    file.unlink()
    keyreel("skim", video)


def test_an_unknown_section_survives_with_its_files(keyreel, video, folder):
    captions = {"file": "en.srt", "cues": [{"start": 1.0, "end": 2.5}]}
    edit(folder, captions=captions)
    (folder / "en.srt").write_text("words")
    keyreel("keyframes", video, "--overwrite")
    assert keyreel.summary("keyframes", video)["captions"] == captions
    assert (folder / "en.srt").read_text() == "words"


def test_a_report_follows_later_runs(keyreel, video, folder):
    def report():
        return (folder / "report.html").read_text()

    keyreel("skim", video)
    assert not (folder / "report.html").exists()
    keyreel(video)
    for command in (["keyframes", "-n", 1], ["shots", "--to", 2], ["skim", "--length", "2s"]):
        before = report()
        keyreel(*command, video)
        after = report()
        assert after != before
    keyreel("render", folder)
    assert report() == after


def test_a_warning_goes_with_its_section(keyreel, tmp_path):
    video = make_clip(tmp_path / "bars.mp4", shots=["smptebars"])
    assert "asked for 9 key frames" in keyreel(video, "-n", 9).stderr
    assert keyreel.summary("keyframes", video, "-n", 1)["warnings"] == []


@pytest.mark.parametrize("name", ["summary.json", "storyboard.jpg", "keyframes/0001.jpg"])
@pytest.mark.parametrize("earlier_run", [False, True])
def test_the_users_file_needs_overwrite(keyreel, video, tmp_path, name, earlier_run):
    if earlier_run:
        keyreel("keyframes", video)
    mine = tmp_path / "summaries/trip" / name
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    before = files_in(tmp_path)
    assert name in keyreel("keyframes", video, status=1).stderr
    assert files_in(tmp_path) == before
    keyreel("keyframes", video, "--overwrite")
    assert mine.read_bytes() != b"mine"


def test_a_retouched_still_is_not_removed_as_stale(keyreel, video, folder):
    (folder / "keyframes/0004.jpg").write_text("retouched")
    keyreel("keyframes", video, "-n", 1)
    assert stills(folder) == ["0001.jpg", "0004.jpg"]


def test_overwrite_never_reaches_the_source(keyreel, clip, tmp_path):
    (tmp_path / "storyboard").mkdir()
    video = Path(shutil.copy(clip, tmp_path / "storyboard/storyboard.jpg"))
    keyreel("keyframes", video, "-o", ".", "--overwrite", status=1)
    assert video.read_bytes() == clip.read_bytes()


def test_a_source_without_extension_is_not_taken_for_its_folder(keyreel, clip, tmp_path):
    shutil.copy(clip, tmp_path / "trip")
    assert keyreel.summary("shots", "trip", "-o", ".")["directory"].name.startswith("trip-")


def test_skip_existing_skips_only_the_same_work(keyreel, video, folder):
    def skips(command, *options):
        return "skipped" in keyreel(command, *options, video, "--skip-existing").stdout

    assert skips("keyframes", "-n", 4, "--threads", 1)
    for options in (["-n", 3], ["--width", 64], ["--format", "png"], ["--to", 2], []):
        assert not skips("keyframes", *options)
        assert skips("keyframes", *options)
    for command in (
        ["shots"],
        ["skim", "--copy"],
        ["skim", "--length", 1],
        ["skim"],
        ["summarize"],
    ):
        assert not skips(*command)
        assert skips(*command)
    for name in ("keyframes/0001.jpg", "skim.mp4", "report.html"):
        (folder / name).unlink()
        assert not skips("summarize")
    make_clip(video, shots=["smptebars"])
    assert not skips("keyframes")


def test_runs_on_one_folder_take_turns(keyreel, video):
    commands = [["shots"], *(["keyframes", "-n", count] for count in (2, 4, 3))]
    runs = [keyreel.start(*command, video) for command in commands]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0)] * len(runs)
    (folder,) = (keyreel.folder / "summaries").iterdir()
    summary = read_summary(folder)
    assert len(summary["shots"]) == 4
    assert stills(folder) == [Path(keyframe["image"]).name for keyframe in summary["keyframes"]]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_earlier_result(keyreel, video, folder, sent):
    before = files_in(folder)
    # As a pipe that nobody writes to, the source holds the run in the middle of its work.
    kept = video.rename(video.with_suffix(".kept"))
    os.mkfifo(video)
    with (
        keyreel.start("keyframes", video) as run,
        video.open("wb") as pipe,
    ):
        wait_until((folder / ".keyreel/work").exists)
        run.send_signal(sent)
        pipe.close()
        run.communicate()
    assert run.returncode == -sent
    assert before.items() <= files_in(folder).items()

    kept.replace(video)
    assert "skipped" in keyreel("keyframes", video, "-n", 4, "--skip-existing").stdout
    assert not (folder / ".keyreel/work").exists()
    assert files_in(folder) == before


@pytest.mark.parametrize("limit", [1_000, 30_000], ids=["stills", "storyboard"])
def test_a_failed_write_names_the_path_and_loses_nothing(keyreel, video, folder, limit):
    before = files_in(folder)
    done = keyreel(
        "keyframes",
        video,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.stderr.startswith("keyreel: summaries/trip/")
    assert done.stderr.endswith(": File too large\n")
    assert files_in(folder) == before


def test_an_impossible_output_folder_is_named(keyreel, video, tmp_path):
    assert (
        "trip.mp4/out: Not a directory"
        in keyreel("keyframes", video, "-o", video / "out", status=1).stderr
    )
    (tmp_path / "dangling").symlink_to("nowhere")
    assert "dangling: " in keyreel("keyframes", video, "-o", "dangling", status=1).stderr


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_folder_is_named(keyreel, video, tmp_path):
    (tmp_path / "summaries").mkdir(0o555)
    assert "summaries/trip: Permission denied" in keyreel("keyframes", video, status=1).stderr

"""keyreel render, and what export shares with it: summaries as people edit, move and save them."""

import json
import os
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import decode_frames, ffmpeg, files_in, make_truncated_clip, read_image, read_summary

SIZE = (160, 90)
CLIPS = [{"start": 0.4, "end": 1.0}, {"start": 2.0, "end": 2.2}]
CLIP_FRAMES = [*range(10, 25), *range(50, 55)]


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Four seconds with sound at 25 fps, a key frame each second, and no two frames alike."""
    path = tmp_path_factory.mktemp("film") / "trip.mp4"
    sources = ("-f", "lavfi", "-i", "testsrc2=size=160x90:d=4", "-f", "lavfi", "-i", "sine=d=4")
    ffmpeg(*sources, "-g", 25, "-preset", "ultrafast", path)
    return path


@pytest.fixture(scope="module")
def numbers(film):
    """Tells which frames of the film some pictures, or a video's, are."""
    frames = decode_frames(film, *SIZE).astype(np.int16)

    def of(pictures):
        if isinstance(pictures, Path):
            pictures = decode_frames(pictures, *SIZE)
        return [int(np.abs(frames - each).sum(axis=(1, 2, 3)).argmin()) for each in pictures]

    return of


@pytest.fixture
def video(film, tmp_path):
    return Path(shutil.copy(film, tmp_path))


@pytest.fixture
def folder(keyreel, video):
    """The result of three key frames."""
    return keyreel.summary("keyframes", video, "-n", 3, "--format", "png")["directory"]


def save(folder, file=None, **changes):
    """Writes the folder's summary with `changes` to `file`, or in place."""
    file = file or folder / "summary.json"
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(read_summary(folder) | changes))
    return file


def at(*times):
    return [{"time": time} for time in times]


def times(folder):
    return [keyframe["time"] for keyframe in read_summary(folder)["keyframes"]]


def test_an_unedited_result_comes_out_the_same_and_unprotected(keyreel, video):
    folder = keyreel.summary(video, "--length", 2, "--width", 80, "--format", "webp")["directory"]
    before = files_in(folder)
    for name in ("skim.mp4", "report.html", "storyboard.jpg", "keyframes/0001.webp"):
        (folder / name).unlink()
    keyreel("render", folder)
    assert files_in(folder) == before
    keyreel("keyframes", video)


def test_edits_are_rendered_and_survive(keyreel, folder, numbers):
    stale = read_summary(folder)["keyframes"][0] | {"time": 3.01, "note": "best"}
    clips = [{"start": "0:02", "end": "2.2s", "why": "goal"}, {"start": 0.39, "end": 1}]
    save(folder, keyframes=[stale, *at("0:01.5")], skim={"clips": clips, "file": "cut/a"}, me=[1])
    done = keyreel("render", folder / "summary.json")
    assert "0:00.8 in 2 clips -> " in done.stdout

    summary = read_summary(folder)
    assert summary["keyframes"] == [
        {"time": 1.48, "frame": 37, "image": "keyframes/0001.png"},
        stale | {"time": 3, "frame": 75, "image": "keyframes/0002.png"},
    ]
    assert numbers(map(read_image, sorted((folder / "keyframes").iterdir()))) == [37, 75]
    settled = [CLIPS[0], CLIPS[1] | {"why": "goal"}]
    assert summary["skim"] == {"clips": settled, "file": "cut/a.mp4", "duration": 0.8}
    assert numbers(folder / "cut/a.mp4") == CLIP_FRAMES
    assert summary["me"] == [1]
    assert "cut/a.mp4" in (folder / "report.html").read_text()
    assert "no videos" in keyreel("shots", "summaries", status=1).stderr

    keyreel("render", folder)
    assert read_summary(folder) == summary
    save(folder, skim=None)
    assert "skim" not in keyreel.summary("render", folder)
    assert not (folder / "cut").exists()


def test_rendered_edits_stop_only_a_run_that_would_replace_them(keyreel, video, folder):
    save(folder, skim={"clips": CLIPS}, note="mine")
    keyreel("shots", video, status=1)
    for options in ([], ["--overwrite"]):
        keyreel("render", folder)
        summary = keyreel.summary("shots", video, *options)
        assert (summary["skim"]["clips"], summary["note"]) == (CLIPS, "mine")
        keyreel("keyframes", video, "-n", 1)
        before = files_in(folder)
        assert 'edits to "skim"; --overwrite' in keyreel("skim", video, status=1).stderr
        assert files_in(folder) == before


def test_rendered_edits_outlast_a_change_of_the_video(keyreel, video, folder, clip):
    keyreel("render", save(folder, note="mine"))
    keyreel("shots", video)
    shutil.copy(clip, video)
    assert "holds edits" in keyreel("shots", video, status=1).stderr


def test_an_older_copy_keeps_the_sections_computed_since(keyreel, video, folder):
    mine = save(folder, folder / "mine.json", keyframes=at(1))
    keyreel("skim", video)
    later = keyreel.summary("shots", video)
    rendered = keyreel.summary("render", mine)
    for key in ("skim", "importance", "shots", "runs"):
        assert rendered[key] == later[key]
    assert (folder / "skim.mp4").is_file()
    assert times(folder) == [1]
    assert "shots" not in keyreel.summary("render", save(folder, mine, shots=None))


def test_other_edits_under_the_same_name_keep_the_previous(keyreel, folder, tmp_path):
    saved, home = tmp_path / "Downloads/s.json", tmp_path / "home/trip"
    replaced = None
    for time in (1, 2, 3):
        save(folder, saved, keyframes=at(time))
        for _ in range(2):
            keyreel("render", saved, "-o", home.parent)
            assert files_in(home).get("summary.previous.json") == replaced
        assert times(home) == [time]
        replaced = (home / "summary.json").read_bytes()


def test_a_typed_skim_keeps_its_name_and_gets_importance(keyreel, video, folder):
    importance = keyreel.summary("skim", video, "-o", "other")["importance"]
    for typed in ("Trip v1.2", "Trip v1.2.MOV"):
        summary = keyreel.summary("render", save(folder, skim={"clips": CLIPS, "file": typed}))
        assert (summary["skim"]["file"], summary["importance"]) == ("Trip v1.2.mp4", importance)


def test_a_changed_copy_brings_its_size(keyreel, video, folder, clip):
    source = read_summary(folder)["source"]
    del source["fingerprint"]
    found = keyreel.summary("render", save(folder, source=source), "--source", clip)["source"]
    assert (found["width"], found["height"]) == (320, 180)


def test_an_export_reports_the_damage_that_it_meets(keyreel, tmp_path):
    video = make_truncated_clip(tmp_path / "cut.mp4")
    folder = keyreel.summary("shots", video, status=3)["directory"]
    done = keyreel("export", folder, "-f", "vtt", status=3)
    assert ": warning: " in done.stderr
    assert done.stdout == f"{folder}/sprites.vtt\n"
    assert keyreel("export", folder, "-f", "csv").stderr == ""


def test_a_lone_skim_renders_only_that(keyreel, video, folder, numbers, tmp_path):
    source = {"path": "../trip.mp4", "duration": 4, "width": 160, "height": 90, "frames": 100}
    typed = tmp_path / "typed/summary.json"
    typed.parent.mkdir()
    typed.write_text(json.dumps({"schema": 1, "source": source, "skim": {"clips": CLIPS}}))
    assert keyreel.summary("render", typed, cwd=folder)["source"]["path"] == "../trip.mp4"
    assert sorted(path.name for path in typed.parent.iterdir()) == [
        ".keyreel",
        "skim.mp4",
        "summary.json",
    ]
    assert numbers(typed.parent / "skim.mp4") == CLIP_FRAMES
    assert keyreel.summary("render", typed, "-o", "other")["source"]["path"] == str(video)


def test_a_copy_is_given_up_for_the_users_cuts(keyreel, folder, numbers):
    save(folder, skim={"copy": True, "clips": [{"start": 1, "end": 2}]})
    assert keyreel.summary("render", folder)["skim"]["copy"]
    save(folder, skim={"copy": True, "clips": CLIPS})
    assert "warning: skim.clips[0] " in keyreel("render", folder).stderr
    assert not read_summary(folder)["skim"]["copy"]
    assert numbers(folder / "skim.mp4") == CLIP_FRAMES


@pytest.mark.parametrize("name", ["summary.json", "summary (1).json"])
def test_a_download_gets_a_folder_of_its_own(keyreel, folder, tmp_path, name):
    saved = save(folder, tmp_path / "Downloads" / name, keyframes=at(1))
    (saved.parent / "report.html").write_text("mine")
    before = files_in(tmp_path)
    first = keyreel.summary("render", saved)["directory"]
    assert (first, times(first)) == (saved.parent / "trip-edited", [1])
    assert before.items() <= files_in(tmp_path).items()

    assert keyreel.summary("render", save(folder, saved, keyframes=at(2)))["directory"] == first
    other = save(folder, saved.with_name("other.json"), keyframes=at(3))
    assert keyreel.summary("render", other)["directory"].name == "trip-edited-2"
    assert times(first) == [2]


def test_downloads_replace_a_result_while_no_edit_is_lost(keyreel, folder, tmp_path):
    first, second, rival = (
        save(folder, tmp_path / f"Downloads/{n}.json", keyframes=at(n)) for n in (1, 2, 3)
    )
    keyreel("render", first, "-o", folder.parent)
    keyreel("render", second, "-o", folder)  # The first is still in Downloads.
    second.unlink()
    assert "holds edits" in keyreel("render", rival, "-o", folder, status=1).stderr
    keyreel("render", save(folder, first, keyframes=at(2, 2.4)), "-o", folder)  # Built on them.
    assert times(folder) == [2, 2.4]

    save(folder, keyframes=at(0))
    keyreel("render", rival, "-o", folder, status=1)
    keyreel("render", rival, "-o", folder, "--overwrite")
    assert times(folder) == [3]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_summary_saved_on_windows(keyreel, folder, encoding):
    text = json.dumps(read_summary(folder) | {"keyframes": at(1), "é": 1}, ensure_ascii=False)
    (folder / "summary.json").write_text(text.replace("1}]", "1},\r\n]"), encoding=encoding)
    assert keyreel.summary("render", folder)["é"] == 1
    assert times(folder) == [1]


def skim_of(*clips, **others):
    return {"skim": {"clips": [{"start": start, "end": end} for start, end in clips]} | others}


def shots_of(*ranges):
    rest = {"start_frame": 0, "end_frame": 0, "transition": "cut"}
    return {"shots": [{"start": start, "end": end} | rest for start, end in ranges]}


WRONG = [
    (shots_of((2, 4), (0, 1)), "shots[0] leaves a gap after shots[1]"),
    (skim_of((2, 3), (0, 1), (2.5, 4)), "skim.clips[2] overlaps skim.clips[0]"),
    (skim_of((0, 1), (0, 1)), "skim.clips[1] overlaps skim.clips[0]"),
    (skim_of((0, 1), (3, 2)), "skim.clips[1] must end after it starts"),
    (skim_of((1, 1)), "skim.clips[0] must end after it starts"),
    (skim_of((1.01, 1.02)), "skim.clips[0] is so short"),
    (skim_of((3, "1:30")), 'skim.clips[0].end is "1:30", past the end'),
    (skim_of((-1, 2)), "skim.clips[0].start must be a time"),
    (skim_of(("1,5", 2)), "skim.clips[0].start is wrong: '1,5' is not a time"),
    (skim_of(), "skim.clips is empty"),
    ({"skim": {"clips": [{"start": 1}]}}, 'skim.clips[0] lacks "end"'),
    (skim_of((0, 1), audio_track=2), "skim.audio_track must be from 1 to 1"),
    (skim_of((0, 1), file="a/../../trip.mp4"), "skim.file is"),
    (skim_of((0, 1), file="link/new.mp4"), "through a link"),
    ({"keyframes": [{"time": 1, "image": "/a.jpg"}]}, "keyframes[0].image is"),
    ({"storyboard": ["../a.jpg"]}, "storyboard[0] is"),
    ({"keyframes": at(1, 4)}, "keyframes[1].time is 4, past the end"),
    ({"keyframes": at(1, 2, 1.03)}, "keyframes[2] is the same frame as keyframes[0]"),
    ({"keyframes": [0] * 100_001}, "keyframes is over the limit"),
    ({"schema": 2}, "schema must be 1"),
]


def test_a_wrong_entry_is_named_and_nothing_changes(keyreel, folder, tmp_path):
    (folder / "link").symlink_to(tmp_path)
    clean = read_summary(folder)
    for changes, message in WRONG:
        (folder / "summary.json").write_text(json.dumps(clean | changes))
        before = files_in(tmp_path)
        (line,) = keyreel("render", folder, "--overwrite", status=1).stderr.splitlines()
        assert line.startswith(f"keyreel: {folder}/summary.json: ")
        assert message in line
        assert keyreel("export", folder, "--format", "csv", status=1).stderr == line + "\n"
        assert files_in(tmp_path) == before


def test_a_moved_source_can_be_named(keyreel, video, folder, clip):
    moved = video.rename(video.with_name("moved.mp4"))
    message = keyreel("render", folder, status=1).stderr
    assert "source.path " in message
    assert "--source" in message
    assert "source.fingerprint " in keyreel("render", folder, "--source", clip, status=1).stderr
    assert keyreel.summary("render", "--source", moved.name, folder)["source"]["path"] == str(moved)
    keyreel("render", folder)


def test_a_source_that_is_no_plain_video_is_not_opened(keyreel, video, folder):
    os.mkfifo(video.with_name("pipe.mp4"))
    video.with_name("list.mp4").write_text("ffconcat version 1.0\nfile trip.mp4\n")
    for name, cause in (("pipe.mp4", "not a file"), ("list.mp4", "playlist")):
        save(folder, source=read_summary(folder)["source"] | {"path": f"../../{name}"})
        assert cause in keyreel("render", folder, status=1).stderr


def test_a_video_is_no_summary(keyreel, video):
    assert "is a video; name its summary.json" in keyreel("render", video, status=1).stderr


def test_the_users_files_need_overwrite(keyreel, video, folder):
    save(folder, skim={"clips": CLIPS})
    (folder / "skim.mp4").write_text("mine")
    before = files_in(folder)
    assert "skim.mp4: not written by keyreel" in keyreel("render", folder, status=1).stderr
    assert files_in(folder) == before

    video.replace(folder / "skim.mp4")
    done = keyreel("render", folder, "--source", folder / "skim.mp4", "--overwrite", status=1)
    assert "is the video itself" in done.stderr


@pytest.mark.parametrize("command", [["render"], ["export", "-f", "gif"]], ids=str)
def test_a_full_disk_loses_nothing(keyreel, folder, command):
    save(folder, skim={"clips": CLIPS}, keyframes=[])
    before = files_in(folder)
    done = keyreel(
        *command,
        folder,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)),
    )
    assert "File too large" in done.stderr
    assert files_in(folder) == before


def test_an_export_outlives_later_runs_and_replaces_only_itself(keyreel, video, folder):
    assert keyreel("export", "summaries/trip", "-f", "csv").stdout == "summaries/trip/summary.csv\n"
    table = folder / "summary.csv"
    first = table.read_text()
    keyreel("keyframes", video, "-n", 1)
    assert table.read_text() == first
    keyreel("export", folder, "-f", "csv")
    assert table.read_text() != first

    table.write_text("mine")
    assert "--overwrite" in keyreel("export", folder, "-f", "csv", status=1).stderr
    assert table.read_text() == "mine"
    keyreel("export", folder, "-f", "csv", "--overwrite")
    for kept in (video, folder / "summary.json"):
        done = keyreel("export", folder, "-f", "csv", "-o", kept, "--overwrite", status=1)
        assert "is an input" in done.stderr


def test_an_export_goes_to_a_file_or_a_folder(keyreel, folder, tmp_path):
    assert keyreel("export", folder, "-f", "vtt", "-o", "a/b.vtt").stdout == "a/b.vtt\n"
    assert sorted(files_in(tmp_path / "a")) == ["b.vtt", "sprites/0001.jpg"]
    assert keyreel("export", folder, "-f", "vtt", "-o", "c/").stdout == "c/sprites.vtt\n"
    assert sorted(files_in(tmp_path / "c")) == ["sprites.vtt", "sprites/0001.jpg"]

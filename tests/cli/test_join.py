"""--join: one result from a recording in several files."""

import json
import shutil

import pytest
from support import decode_frames, ffmpeg, make_clip, mean_difference, read_image, read_summary

GOPRO = ("GH010123.MP4", "GH020123.MP4", "GH010124.MP4")


@pytest.fixture(scope="module")
def made_parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("card")
    for name, shot in zip(GOPRO, ("testsrc2", "smptebars", "testsrc"), strict=True):
        make_clip(folder / name, shots=[shot], size="160x90")
    return folder


@pytest.fixture
def card(made_parts, tmp_path):
    """Three unlike parts of one second, with a camera's side files."""
    folder = shutil.copytree(made_parts, tmp_path / "card")
    shutil.copy(folder / GOPRO[0], folder / "GL010123.LRV")
    (folder / "GH010123.gpx").write_text("<gpx/>")
    return folder


def names(summary):
    return [part["path"].rpartition("/")[2] for part in summary["source"]["parts"]]


def test_a_folder_gives_one_summary_and_one_skim(keyreel, card):
    summary = keyreel.summary(card, "--join", "--length", "100%", "-n", 3)
    folder = summary["directory"]
    assert [path.name for path in folder.parent.iterdir()] == ["GH010123-joined"]
    assert names(summary) == list(GOPRO)
    assert [(p["start"], p["end"]) for p in summary["source"]["parts"]] == [(0, 1), (1, 2), (2, 3)]
    assert [shot["start_frame"] for shot in summary["shots"]] == [0, 25, 50]

    frames = [frame for name in GOPRO for frame in decode_frames(card / name, 160, 90)]
    for shown, frame in zip(decode_frames(folder / "skim.mp4", 160, 90), frames, strict=True):
        assert mean_difference(shown, frame) < 6
    for keyframe in summary["keyframes"]:
        still = read_image(folder / keyframe["image"])
        assert mean_difference(still, frames[keyframe["frame"]]) < 8


def test_a_folders_sound_recording_is_no_part(keyreel, card):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", card / "voice.mp4")
    assert names(keyreel.summary("shots", card, "--join")) == list(GOPRO)
    keyreel("shots", "--join", card / GOPRO[0], card / "voice.mp4", status=1)
    (card / "voice.mp4").write_text("broken")
    assert "voice.mp4" in keyreel("shots", card, "--join", status=1).stderr


def test_reruns_find_the_folder_of_the_same_parts_in_the_same_order(keyreel, card):
    first, second, _ = (card / name for name in GOPRO)

    def run(*parts):
        summary = keyreel.summary("shots", "--join", *parts)
        return summary["directory"].name, names(summary)

    def skips(*parts):
        return "skipped" in keyreel("shots", "--join", "--skip-existing", *parts).stdout

    assert keyreel.summary("shots", "--join", first)["directory"].name == "GH010123"
    assert run(first, second) == ("GH010123-joined", [first.name, second.name])
    assert run(second, first) == ("GH020123-joined", [second.name, first.name])
    assert run(card)[0].startswith("GH010123-joined-")
    assert skips(first, second)
    assert skips(card)
    make_clip(second, shots=["rgbtestsrc"], size="160x90")
    assert not skips(first, second)
    assert len(list((keyreel.folder / "summaries").iterdir())) == 4


def test_a_bad_part_is_named_and_nothing_is_written(keyreel, card, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", tmp_path / "song.mp4")
    (tmp_path / "empty").mkdir()
    for bad in ("missing.mp4", "song.mp4", "empty"):
        assert keyreel("--join", card, bad, status=1).stderr.startswith(f"keyreel: {bad}: ")
    assert not list(tmp_path.rglob("summary.json"))


def test_moved_parts_are_rendered_from_their_folder(keyreel, card):
    folder = keyreel.summary("shots", "--join", card)["directory"]
    edited = read_summary(folder) | {"skim": {"clips": [{"start": 0.8, "end": 1.2}]}}
    (folder / "summary.json").write_text(json.dumps(edited))
    moved = card.rename(card.with_name("moved"))
    assert "source.parts[0].path " in keyreel("render", folder, status=1).stderr
    assert "3 files" in keyreel("render", folder, "--source", moved / GOPRO[0], status=2).stderr

    summary = keyreel.summary("render", folder, "--source", moved)
    assert [part["path"] for part in summary["source"]["parts"]] == [str(moved / n) for n in GOPRO]
    assert len(decode_frames(folder / "skim.mp4", 160, 90)) == 10

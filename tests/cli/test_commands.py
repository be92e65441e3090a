"""What each command prints and writes, and how wrong usage is answered."""

import contextlib
import json
import os
import pty
import re
import shutil
from itertools import pairwise
from pathlib import Path

import jsonschema
import pytest
from PIL import Image
from support import ROOT, decode_frames, make_clip, mean_difference, read_image, read_summary


def test_a_bare_video_is_summarized(keyreel, clip, tmp_path):
    done = keyreel(clip)
    folder = tmp_path / "summaries/trip"
    summary = read_summary(folder)
    assert done.stdout.splitlines() == [
        f"{clip}: {len(summary['keyframes'])} key frames -> summaries/trip/storyboard.jpg",
        f"{clip}: 4 shots -> summaries/trip/summary.json",
        f"{clip}: 0:00.6 in 1 clip -> summaries/trip/skim.mp4",
        f"{clip}: report -> summaries/trip/report.html",
    ]
    assert len(decode_frames(folder / "skim.mp4", 32, 18)) == 15
    assert len(summary["importance"]["scores"]) == 4
    assert "keyframes/0001.jpg" in (folder / "report.html").read_text()
    assert done.stderr == ""
    assert read_image(folder / "storyboard.jpg").std() > 30


def test_summary_follows_the_schema_and_names_nothing_else(keyreel, clip):
    keyreel("--join", clip, clip, "-n", 3, "--width", 100, "--from", 0.5, "--to", "0:03")
    printed = keyreel.summary("shots", "--join", clip, clip)
    stored = read_summary(printed.pop("directory"))
    assert printed == stored

    def closed(node):
        """Makes an undocumented key an error."""
        return node | {"additionalProperties": False} if "properties" in node else node

    schema = json.loads((ROOT / "docs/summary.schema.json").read_text(), object_hook=closed)
    jsonschema.validate(stored, schema)
    assert stored["runs"]["keyframes"]["options"] == {
        "method": "auto",
        "from": 0.5,
        "to": 3,
        "count": 3,
        "width": 100,
        "format": "jpg",
        "exhaustive": False,
    }


@pytest.mark.parametrize(("name", "kind"), [("jpg", "JPEG"), ("png", "PNG"), ("webp", "WEBP")])
def test_each_still_is_its_frame(keyreel, clip, name, kind):
    summary = keyreel.summary("keyframes", clip, "-n", 4, "--format", name)
    frames = decode_frames(clip, 320, 180)
    images = [keyframe["image"] for keyframe in summary["keyframes"]]
    assert images == [f"keyframes/000{number}.{name}" for number in (1, 2, 3, 4)]
    for keyframe in summary["keyframes"]:
        path = summary["directory"] / keyframe["image"]
        with Image.open(path) as image:
            assert image.format == kind
        assert mean_difference(read_image(path), frames[keyframe["frame"]]) < 5


def test_a_long_storyboard_has_pages(keyreel, tmp_path):
    video = make_clip(tmp_path / "long.mp4", shots=["mandelbrot"], seconds=14, size="64x36", rate=5)
    summary = keyreel.summary("keyframes", video, "-n", 61)
    assert summary["storyboard"] == ["storyboard.jpg", "storyboard-2.jpg"]
    assert (summary["directory"] / "storyboard-2.jpg").is_file()
    keyreel("keyframes", video, "-n", 3)
    assert not (summary["directory"] / "storyboard-2.jpg").exists()


def test_shots_prints_a_table(keyreel, clip):
    rows = [line.split() for line in keyreel("shots", clip).stdout.splitlines()[2:]]
    assert rows == [
        [str(n + 1), f"0:0{n}.000", f"0:0{n + 1}.000", "1.00", str(25 * n), "25", "cut"]
        for n in range(4)
    ]


def test_the_source_is_found_from_any_folder(keyreel, clip, tmp_path):
    shutil.copy(clip, tmp_path)
    path = Path(keyreel.summary("shots", "./trip.mp4")["source"]["path"])
    assert path.is_absolute()
    assert path.samefile(tmp_path / "trip.mp4")


@pytest.mark.parametrize(
    "name",
    [
        "my trip",
        "旅行 🎬",
        "100%d",
        "a:b",
        "-n",
        "[a,b]",
        "a\nb\x1b[2J",
        "caf\udce9",
        "語" * 83,
        "$(x)",
    ],
    ids=ascii,
)
def test_any_file_name_works(keyreel, clip, tmp_path, name):
    video = Path(shutil.copy(clip, tmp_path / f"{name}.mp4"))
    done = keyreel("-n", 1, "-o", "输出 [1,2]", "--", video.name)
    assert not re.search("[\x00-\x1f]", done.stdout.replace("\n", "", 4))
    (folder,) = (tmp_path / "输出 [1,2]").iterdir()
    assert (folder / read_summary(folder)["keyframes"][0]["image"]).is_file()
    assert "skipped" in keyreel("-n", 1, "-o", folder.parent, "--skip-existing", video).stdout
    keyreel("render", folder)


def test_a_name_in_brackets_is_not_a_list(keyreel, clip, tmp_path):
    shutil.copy(clip, tmp_path / "[a,b]")
    assert keyreel.summary("shots", "[a,b]")["directory"].name == "[a,b]"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("", "keyreel demo"),
        ("keyframe a.mp4", "did you mean 'keyframes'"),
        ("summarise a.mp4", "did you mean 'summarize'"),
        ("keyframes", "VIDEO"),
        ("a.mp4 -n 0", "from 1 to 100000"),
        ("a.mp4 -n 100001", "from 1 to 100000"),
        ("a.mp4 -n 2.5", "whole number"),
        ("a.mp4 --width 16385", "from 1 to 16384"),
        ("a.mp4 --format gif", "png"),
        ("a.mp4 --method magic", "auto"),
        ("a.mp4 --from soon", "1:30"),
        ("a.mp4 --from 5 --to 2", "later than"),
        ("a.mp4 --threads -1", "from 0 to"),
        ("skim a.mp4 --length half", "15%, 45s or 2:30"),
        ("skim a.mp4 --length 0.15", "15%, 45s or 2:30"),
        ("skim a.mp4 --length 101%", "up to 100%"),
        ("skim a.mp4 --length 0s", "over 0"),
        ("skim a.mp4 --audio-track 0", "from 1 to"),
        ("skim a.mp4 -n 3", "keyreel skim --help"),
        ("render", "SUMMARY"),
        ("render a.json b.json", "b.json"),
        ("export a.json", "--format"),
        ("export a.json --format xml", "fcpxml"),
        ("export a.json -f csv -o -", "name a path"),
        ("shots a.mp4 --fast", "keyreel shots --help"),
    ],
)
def test_wrong_usage_says_what_would_be_right(keyreel, tmp_path, arguments, advice):
    done = keyreel(*arguments.split(), status=2)
    assert advice in done.stderr
    assert done.stdout == ""
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("before", ["demo ", "a.mp4 -n ", "a.mp4 --url=", "a.mp4 --from ", "-x "])
def test_usage_errors_hide_passwords(keyreel, before):
    done = keyreel(*f"{before}http://me:hunter2@127.0.0.1/a.mp4".split(), status=2)
    assert "hunter2" not in done.stderr


def test_version_and_help(keyreel):
    assert re.fullmatch(r"keyreel \d+\.\d+\.\d+\n", keyreel("--version").stdout)
    assert "Examples:" in keyreel("--help").stdout
    manual = (ROOT / "docs/commands.md").read_text()
    helps = "".join(keyreel(name, "--help").stdout for name in ("summarize", "render", "export"))
    options = set(re.findall(r"--[a-z-]+", helps))
    assert {"--width", "--length", "--source"} <= options
    assert [option for option in options if option not in manual] == []


def test_a_full_stdout_is_an_error(keyreel, clip):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in keyreel("shots", clip, stdout=full, status=1).stderr


def on_a_terminal(keyreel, *arguments):
    """What the program writes to a terminal that is its stderr."""
    screen, terminal = pty.openpty()
    with keyreel.start(*arguments, stderr=terminal, env={"LC_ALL": "xx_XX.UTF-8"}) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError), os.fdopen(screen, "rb", 0) as reader:
            while chunk := reader.read(4096):
                shown += chunk
    assert process.returncode == 0
    return shown.decode()


@pytest.mark.parametrize("copies", [1, 2])
def test_a_terminal_gets_a_bar_that_is_erased(keyreel, clip, tmp_path, copies):
    videos = [shutil.copy(clip, tmp_path / f"{number}.mp4") for number in range(copies)]
    shown = on_a_terminal(keyreel, "keyframes", *videos)
    assert re.search(r"\[[=> ]+\] \d+% .* left", shown)
    assert shown.endswith("\r\x1b[K")
    assert "\n" not in shown


def test_quiet_prints_nothing(keyreel, clip):
    assert on_a_terminal(keyreel, clip, "--quiet") == ""
    assert keyreel("shots", clip, "-q").stdout == ""


def test_demo_summarizes_a_clip_with_cuts_and_a_dissolve(keyreel, tmp_path):
    summary = keyreel.summary("demo")
    times = [keyframe["time"] for keyframe in summary["keyframes"]]
    shots = summary["shots"]
    assert (summary["directory"] / summary["skim"]["file"]).is_file()
    assert [shot["transition"] for shot in shots] == ["cut"] * 5 + ["dissolve"]
    for start, end in pairwise(range(0, 13, 2)):
        assert any(start <= time < end for time in times)
    assert "no videos" in keyreel(".", status=1).stderr

    (tmp_path / "summaries/demo.mp4").write_text("mine")
    assert "--overwrite" in keyreel("demo", status=1).stderr
    assert (tmp_path / "summaries/demo.mp4").read_text() == "mine"

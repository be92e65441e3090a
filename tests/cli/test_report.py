"""report.html in a headless browser. The one server here is on loopback."""

import csv
import json
import random
import re
import shutil
from decimal import Decimal
from itertools import pairwise

import pytest
from browser import (
    Report,
    changed_copy,
    number_of,
    numbered_frames,
    numbers_in,
    picture_of,
)
from footage import H264, encode
from kinds import make_film
from playwright.sync_api import expect, sync_playwright
from skims import share_within
from support import TIMEOUT, Keyreel, ffmpeg, read_image, read_summary

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1100, "height": 760}}
PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("no Chromium or Chrome is on the PATH")
    expect.set_options(timeout=TIMEOUT * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser, request):
    """Shared between tests, since each new one costs a process."""
    with browser.new_context(**getattr(request, "param", DESKTOP)) as context:
        context.set_default_timeout(TIMEOUT * 1000)
        yield Report(context.new_page())


@pytest.fixture
def report(tab, tmp_path):
    """Must end without errors or network requests. Downloads go where keyreel runs."""
    tab.begin(downloads=tmp_path)
    yield tab
    assert tab.faults == []
    assert tab.network == []


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Eight seconds of numbered frames at 25 fps, with a cut every two."""
    return encode(tmp_path_factory.mktemp("film") / "film.mp4", numbered_frames(), *H264, "-g", 25)


def rewrite(keyreel, folder, change):
    """Edits the summary by hand and renders it."""
    summary = read_summary(folder)
    change(summary)
    (folder / "summary.json").write_text(json.dumps(summary))
    keyreel("render", folder / "summary.json")


def summarize(keyreel, *arguments, clips=((0.4, 1.2), (4.4, 5.6)), **skim):
    """The folder of a summary with known clips."""
    folder = keyreel.summary(*arguments)["directory"]
    skim["clips"] = [{"start": start, "end": end} for start, end in clips]
    rewrite(keyreel, folder, lambda summary: summary["skim"].update(skim))
    return folder


@pytest.fixture(scope="module")
def result(film):
    """The film's folder, for tests that leave it as it is."""
    return summarize(Keyreel(film.parent), film)


def exactly(file):
    """JSON with its numbers as they were written."""
    return json.loads(file.read_text(), parse_float=lambda text: Decimal(text).as_tuple())


def test_seek_edit_save_render(keyreel, report, film):
    folder = summarize(keyreel, film)
    frames = [keyframe["frame"] for keyframe in read_summary(folder)["keyframes"]]
    report.open(folder)
    expect(report.tiles).to_have_count(len(frames))
    report.tiles.nth(2).click()
    report.expect_frame(frames[2])

    report.button(
        report.tiles.nth(2).get_attribute("aria-label").replace("Key", "Drop the key")
    ).click()
    report.seek(7.9)
    report.expect_frame(197)
    report.button("Add key frame").click()
    report.type_time("Clip 1 start", "0:00,8")
    report.drag(5.6, 5.98)  # Snaps to the cut.
    report.drag(2.4, 3.0)
    assert report.clips == [(0.8, 1.2), (2.4, 3.0), (4.4, 6.0)]
    expect(report.page.locator("#skim-length")).to_contain_text("2.6 s")

    _, command = report.save()
    keyreel(*command)
    rendered = read_summary(folder)
    assert numbers_in(folder / "skim.mp4") == [*range(20, 30), *range(60, 75), *range(110, 150)]
    stills = [read_image(folder / keyframe["image"]) for keyframe in rendered["keyframes"]]
    assert list(map(number_of, stills)) == sorted([*frames[:2], *frames[3:], 197])

    report.page.reload()
    assert report.clips == [(0.8, 1.2), (2.4, 3.0), (4.4, 6.0)]
    report.seek(2.5)
    report.mode("Skim").check()
    expect(report.page.locator("video")).to_have_js_property("duration", 2.6)
    report.expect_frame(62)

    report.button("Drop clip 3").click()
    keyreel(*report.save()[1])
    assert numbers_in(folder / "skim.mp4") == [*range(20, 30), *range(60, 75)]


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [("late.mkv", "24000/1001", ("-output_ts_offset", 10)), ("late.mp4", 30, ("-use_editlist", 0))],
)
def test_the_frames_on_screen_are_those_rendered(keyreel, report, tmp_path, name, rate, options):
    video = encode(tmp_path / name, numbered_frames()[:60], *H264, *options, rate=rate)
    folder = keyreel.summary("keyframes", video, "-n", 1)["directory"]
    rewrite(keyreel, folder, lambda summary: summary.pop("keyframes"))
    report.open(folder)
    report.press(". . k i")
    report.expect_frame(2)
    report.press(". k . k . k o")
    report.expect_frame(5)
    keyreel(*report.save()[1])
    assert [keyframe["frame"] for keyframe in read_summary(folder)["keyframes"]] == [2, 3, 4, 5]
    assert numbers_in(folder / "skim.mp4") == [2, 3, 4, 5]


def test_a_frame_that_lasts_is_taken_from_its_start(keyreel, report, tmp_path):
    hold = ("-vf", r"select=not(between(n\,11\,49))", "-fps_mode", "vfr")
    video = encode(tmp_path / "screen.mp4", numbered_frames()[:75], *H264, *hold)
    folder = keyreel.summary("keyframes", video, "-n", 1)["directory"]
    rewrite(keyreel, folder, lambda summary: summary.pop("keyframes"))
    report.open(folder)
    for time in (1, 1.5):
        report.seek(2.5)
        report.expect_frame(62)
        report.seek(time)
        report.expect_frame(10)
        report.press("k i o")
    keyreel(*report.save()[1])
    assert [keyframe["time"] for keyframe in read_summary(folder)["keyframes"]] == [0.4]
    assert set(numbers_in(folder / "skim.mp4")) == {10}


def test_saving_keeps_all_that_was_not_edited(keyreel, report, tmp_path):
    video = encode(tmp_path / "thirds.mp4", numbered_frames()[:20], rate=3)
    folder = summarize(keyreel, video, "-n", 1, clips=[(0.3, 1.3), (4.3, 5.6)])
    notes = {"id": 2**63 + 1, "whole": 2.0, "__proto__": "</script><!-- {{script}}"}
    rewrite(keyreel, folder, lambda summary: summary.update(notes=notes))
    expected = exactly(folder / "summary.json")
    assert expected["notes"]["id"] == notes["id"]
    report.open(folder)
    report.type_time("Clip 1 start", "0.333")  # What it shows already, of 0.333333.
    assert exactly(report.save()[0]) == expected

    report.type_time("Clip 2 start", "5")
    report.press("Tab Tab k")
    expected["skim"]["clips"][1]["start"] = 5
    expected["skim"]["duration"] = Decimal("1.666666").as_tuple()
    saved = exactly(report.save()[0])
    saved["keyframes"].remove({"time": 5})
    assert saved == expected


def test_a_lossless_skim_stays_so_until_a_clip_moves(keyreel, report, film):
    folder = summarize(keyreel, film, clips=[(0, 1), (4, 6)], copy=True)
    report.open(folder)
    report.button("Drop clip 1").click()
    assert json.loads(report.save()[0].read_text())["skim"]["copy"] is True
    report.drag(5, 5.2)
    expect(report.page.locator("#skim-length")).to_contain_text("no longer lossless")
    keyreel(*report.save()[1])
    assert numbers_in(folder / "skim.mp4") == list(range(105, 155))


def test_clips_never_overlap_and_every_edit_can_be_undone(report, result):
    report.open(result)
    states = [report.clips]
    for text, message, end in [
        ("soon", "not a time", 1.2),
        ("0:75", "not a time", 1.2),
        ("0.2", "must end", 1.2),
        ("1m 5s", "Another clip", 4.4),
    ]:
        report.type_time("Clip 1 end", text)
        expect(report.page.locator("#message")).to_contain_text(message)
        assert report.clips[0] == (0.4, end)
    states.append(report.clips)

    dice = random.Random(3)
    for _ in range(14):
        edges = [edge for clip in states[-1] for edge in clip if 0 < edge < 8]
        report.drag(dice.choice([dice.uniform(0, 8), dice.choice(edges)]), dice.uniform(-0.1, 8.1))
        clips = report.clips
        assert all(start < end for start, end in clips)
        assert all(a[1] <= b[0] for a, b in pairwise([(0, 0), *clips, (8, 8)]))
        if clips != states[-1]:
            states.append(clips)

    assert len(states) > 8
    for state in states[-2::-1]:
        report.press("Control+z")
        assert report.clips == state
    expect(report.button("Undo")).to_be_disabled()
    report.button("Redo").click()
    assert report.clips == states[1]


def test_everything_works_by_keyboard(report, result):
    keyframes = read_summary(result)["keyframes"]
    report.open(result)
    report.tab_to(report.timeline)
    expect(report.timeline).to_have_css("outline-style", "solid")
    report.press("End Home ArrowRight ArrowRight i ArrowRight , o")
    assert report.clips[1] == (2, 3)

    report.tab_to(report.tiles.first)
    report.press("ArrowRight Enter")
    report.expect_frame(keyframes[1]["frame"])
    report.press("Delete")
    expect(report.tiles.nth(1)).to_be_focused()

    report.tab_to(report.button("Drop clip 1"))
    report.press("Enter Tab ArrowUp Tab")
    report.page.keyboard.type("3.6")  # Saving takes it up without Enter.
    saved = json.loads(report.save()[0].read_text())
    assert saved["skim"]["clips"] == [{"start": 2.04, "end": 3.6}, {"start": 4.4, "end": 5.6}]
    assert saved["keyframes"] == [keyframes[0], *keyframes[2:]]

    for role in ("button", "textbox", "radio", "slider"):
        named = report.page.get_by_role(role, name=re.compile("[A-Za-z]{3}"))
        assert named.count() == report.page.get_by_role(role).count() > 0


def test_ten_hours_with_2000_key_frames(report, result, tmp_path):
    def stretch(summary):
        image = summary["keyframes"][0]["image"]
        summary["source"] |= {"duration": 36000, "frames": 900000}
        summary["keyframes"] = [{"time": 18 * i, "image": image} for i in range(2000)]
        summary["shots"] = [{"start": 9 * i, "end": 9 * i + 9} for i in range(4000)]
        summary["importance"] = {"step": 1, "scores": [i % 10 / 10 for i in range(36000)]}
        summary["skim"]["clips"] = [{"start": 36 * i, "end": 36 * i + 5} for i in range(1000)]

    report.open(changed_copy(result, tmp_path / "copy", stretch))
    assert report.page.locator("*").count() < 1500
    report.tiles.first.focus()
    report.press("End ArrowLeft Enter")
    assert report.time == 35964
    expect(report.button("Key frame at 9:59:24")).to_be_in_viewport()
    expect(report.field("Clip 1000 end")).to_have_value("9:59:29.000")

    # Zoomed in on the playhead, where the last clip starts, a drag trims it by a fraction.
    report.press("+ + + + + +")
    playhead = report.page.locator("#playhead").bounding_box()["x"] + 2
    y = report.point_at(0, "clips")[1]
    report.page.mouse.move(playhead, y)
    report.page.mouse.down()
    report.page.mouse.move(playhead - 10, y)
    report.page.mouse.up()
    saved = json.loads(report.save()[0].read_text())
    assert saved["skim"]["clips"][-1] == {"start": pytest.approx(35963.5, abs=0.1), "end": 35969}
    assert (len(saved["keyframes"]), len(saved["skim"]["clips"])) == (2000, 1000)


@pytest.mark.parametrize(
    "name", ['<img src=x onerror=alert(1)>&".mp4', "=1,'a'#b?c%41 $(d) \\ 视频: <!--<script>.mp4"]
)
def test_a_name_stays_text_and_plays(keyreel, report, film, tmp_path, name):
    video = tmp_path / "<" / "script>" / name
    video.parent.mkdir(parents=True)
    shutil.copy(film, video)
    folder = summarize(keyreel, video, "-o", "it's #1?%20")
    report.open(folder)
    expect(report.page.get_by_role("heading", level=1)).to_have_text(name)
    assert report.page.title().startswith(name)
    report.seek(3.02)
    report.expect_frame(75)
    expect(report.page.locator("video")).to_be_visible()

    report.button("Drop clip 1").click()
    keyreel(*report.save()[1])
    assert read_summary(folder)["skim"]["clips"] == [{"start": 4.4, "end": 5.6}]

    report.button("Save labels").click()
    report.field("Your name").fill('@Zoë, "Z"')
    with report.download(lambda: report.press("Enter")).open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [
            ["video", "user", "start", "end"],
            [name.replace("=1", "'=1"), '\'@Zoë, "Z"', "4.4", "5.6"],
        ]


def test_mark_clips_train_and_skim_a_new_video(keyreel, report, tmp_path):
    """The user wants the quiet shots at rest, which are the last that the default would keep."""
    (tmp_path / "marked").mkdir()
    for number, shots in enumerate(("MsSms", "mSsMs")):
        marked = make_film(tmp_path / f"marked/day {number}.mp4", shots, number)
        report.open(keyreel.summary(marked.path)["directory"])
        while report.clips:
            report.button("Drop clip 1").click()
        for start, end in marked.stretches("s"):
            report.drag(start + 0.1, end - 0.1)
        report.button("Save labels").click()
        report.field("Your name").fill("Ann")
        shutil.move(report.download(lambda: report.press("Enter")), tmp_path / "marked")
    keyreel(
        "train", "--dataset", "marked", "--method", "auto", "--learner", "forest", "-o", "model"
    )

    new = make_film(tmp_path / "new.mp4", "SmsMSsmM", 7)
    assert share_within(keyreel.summary("skim", new.path), new.stretches("s")) < 0.3
    summary = keyreel.summary("skim", new.path, "--model", "model")
    assert share_within(summary, new.stretches("s")) > 0.95


def test_finds_the_source_when_both_move_or_only_the_page_does(keyreel, report, film, tmp_path):
    (tmp_path / "a").mkdir()
    folder = summarize(keyreel, shutil.copy(film, tmp_path / "a"), "-o", "a/out")
    alone = shutil.copytree(folder, tmp_path / "far/away/alone")
    report.open(alone)
    report.seek(3.02)
    report.expect_frame(75)

    moved = (tmp_path / "a").rename(tmp_path / "b") / "out" / folder.name
    report.open(moved)
    report.seek(3.02)
    report.expect_frame(75)
    report.button("Drop clip 2").click()
    keyreel(*report.save()[1])
    assert numbers_in(moved / "skim.mp4") == list(range(10, 30))


@pytest.mark.parametrize("name", ["unknown_format.avi", "only_its_sound_plays.mp4"])
def test_a_still_stands_in_for_an_unplayable_source(keyreel, report, film, tmp_path, name):
    sound = ("-f", "lavfi", "-i", "sine=duration=8")
    ffmpeg("-i", film, *sound, "-c:v", "mpeg4", "-q:v", 4, tmp_path / name)
    folder = summarize(keyreel, name)
    report.open(folder)
    expect(report.page.get_by_text(f"cannot play {name}")).to_be_visible()
    report.seek(8 - 0.01)
    report.expect_frame(read_summary(folder)["keyframes"][-1]["frame"])
    report.drag(2.4, 3.0)
    assert len(report.clips) == 3

    report.play_to_the_end()
    expect(report.mode("Skim")).to_be_checked()
    report.expect_frame(numbers_in(folder / "skim.mp4")[-1])


def test_a_joined_recording_plays_across_its_parts(keyreel, report, tmp_path):
    frames = numbered_frames()
    parts = [encode(tmp_path / "1.mp4", frames[:50]), encode(tmp_path / "2.mp4", frames[50:75])]
    report.open(summarize(keyreel, "--join", *parts, clips=[(0.2, 0.4)]))
    report.seek(2.5)
    report.expect_frame(62)
    report.seek(1.8)
    times = report.play_to_the_end()
    assert times[-1] > 2.9
    report.expect_frame(74)


def test_labels_of_a_joined_recording_name_its_parts(keyreel, report, tmp_path):
    frames = numbered_frames()
    parts = [encode(tmp_path / "1.mp4", frames[:50]), encode(tmp_path / "2.mp4", frames[50:75])]
    report.open(summarize(keyreel, "--join", *parts, clips=[(0.2, 0.4), (1.6, 2.4)]))
    report.button("Save labels").click()
    report.field("Your name").fill("me")
    assert report.download(lambda: report.press("Enter")).read_text().splitlines()[1:] == [
        '"1.mp4","me",0.2,0.4',
        '"1.mp4","me",1.6,2',
        '"2.mp4","me",0,0.4',
    ]


def test_the_preview_plays_only_the_edited_clips(report, result):
    report.open(result)
    report.type_time("Clip 2 end", "4.8")
    report.seek(0)
    report.mode("Preview").check()
    times = report.play_to_the_end()
    assert min(times) < 0.5
    assert all(0.4 <= time <= 1.2 or 4.4 <= time <= 4.8 for time in times)
    report.expect_frame(119)


def test_a_url_is_loaded_only_on_request(keyreel, report, server):
    url = f"http://{server.host}/film.mp4?a=1"
    report.open(keyreel.summary(url)["directory"])
    report.tiles.last.click()
    expect(report.page.get_by_text("film.mp4 is on the network")).to_be_visible()
    assert report.network == []
    report.button("Load the video").click()
    expect(report.page.locator("video")).to_have_js_property("videoWidth", 320)
    assert set(report.network) == {url}
    report.network.clear()
    keyreel(*report.save()[1])


def test_the_policy_keeps_the_page_off_the_network(report, result, server):
    report.open(result)
    fetch = "url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'refused')"
    assert report.page.evaluate(fetch, f"http://{server.host}/") == "refused"
    assert server.requests == []
    report.faults = [fault for fault in report.faults if server.host not in fault]


def test_shows_warnings_and_lost_video(report, result, tmp_path):
    def damage(summary):
        summary.update(warnings=["<b>torn</b> & frayed"], lost=[{"start": 6, "end": 7}])

    report.open(changed_copy(result, tmp_path / "copy", damage))
    expect(report.page.get_by_text("<b>torn</b> & frayed")).to_be_visible()
    report.button("0:06.0–0:07.0").click()  # noqa: RUF001
    assert report.time == 6
    lane = picture_of(report.page.locator("#clips-lane")).astype(int)
    lost, whole = (lane[15, int(lane.shape[1] * time / 8)] for time in (6.5, 7.5))
    assert lost[0] - lost[2] > 15 > whole[0] - whole[2]


@pytest.mark.parametrize("tab", [PHONE], indirect=True)
def test_fits_a_phone(keyreel, report, film, tmp_path):
    folder = summarize(keyreel, shutil.copy(film, tmp_path / f"{'long' * 30}.mp4"))
    report.open(folder)
    assert report.page.evaluate("document.documentElement.scrollWidth") == 320
    report.tiles.last.tap()
    expect(report.page.locator("#screen")).to_be_in_viewport(ratio=1)
    report.expect_frame(read_summary(folder)["keyframes"][-1]["frame"])
    report.button("Drop clip 2").tap()
    assert report.clips == [(0.4, 1.2)]


def test_events_are_listed_and_lead_to_their_start(keyreel, film, report):
    folder = keyreel.summary("shots", film)["directory"]
    events = [{"start": 1, "end": 2}, {"start": 5, "end": 7}]
    rewrite(keyreel, folder, lambda summary: summary.update(events=events))
    report.open(folder)
    expect(report.page.locator("#events-lane")).to_be_visible()
    expect(report.page.locator("#events img")).to_have_count(2)
    report.button("Event 0:05\N{EN DASH}0:07").click()
    report.expect_frame(125)
    saved, _ = report.save()
    assert [event["end"] for event in json.loads(saved.read_text())["events"]] == [2, 7]

"""Driving report.html as a user would, and reading frame numbers off the screen."""

import io
import json
import re
import shlex
import shutil
from functools import cache
from time import monotonic

import numpy as np
from footage import HEIGHT, WIDTH, pan
from PIL import Image
from playwright.sync_api import expect
from support import TIMEOUT, decode_frames

BITS = 8


@cache
def numbered_frames():
    """Four shots of 50 frames. Each frame has its number along the top, as black or white bits."""
    frames = np.stack([frame for seed in range(4) for frame in pan(seed, 50)])
    for number, frame in enumerate(frames):
        frame[:16] = np.repeat(number >> np.arange(BITS) & 1, WIDTH // BITS)[:, None] * 255
    return frames


def number_of(picture):
    """Of a numbered frame at any size, with any bars around it."""
    height, width = picture.shape[:2]
    scale = min(height / HEIGHT, width / WIDTH)
    row = picture[int(height / 2 + (8 - HEIGHT / 2) * scale)]
    columns = width / 2 + ((np.arange(BITS) + 0.5) / BITS - 0.5) * WIDTH * scale
    return int((row[columns.astype(int), 1] > 127) @ (1 << np.arange(BITS)))


def numbers_in(video):
    return [number_of(frame) for frame in decode_frames(video, WIDTH, HEIGHT)]


def picture_of(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"))


def changed_copy(folder, copy, change):
    """A result whose page holds a summary that would take long to make from a video."""
    file = shutil.copytree(folder, copy) / "report.html"
    before, text, after = re.split(r'(?<=id="summary">)([^<]*)', file.read_text(encoding="utf-8"))
    summary = json.loads(text)
    change(summary)
    file.write_text(before + json.dumps(summary).replace("<", r"\u003c") + after, encoding="utf-8")
    return copy


class Report:
    """A browser tab. It notes the page's errors, its alerts and what it asks of the network."""

    def __init__(self, page):
        self.page = page
        self.begin(downloads=None)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._on_console)
        page.on("dialog", self._on_dialog)
        page.on("request", self._on_request)

    def begin(self, downloads):
        self.downloads = downloads
        self.faults = []
        self.network = []

    def _on_console(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _on_dialog(self, dialog):
        if dialog.type != "beforeunload":
            self.faults.append(dialog.message)
        dialog.accept()

    def _on_request(self, request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            self.network.append(request.url)

    def open(self, folder):
        self.page.goto((folder / "report.html").as_uri())

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_role("textbox", name=name, exact=True)

    def mode(self, name):
        return self.page.get_by_role("radio", name=name)

    @property
    def tiles(self):
        return self.page.get_by_role("button", name=re.compile("^Key frame at"))

    @property
    def timeline(self):
        return self.page.get_by_role("slider", name="Position")

    @property
    def time(self):
        return float(self.timeline.get_attribute("aria-valuenow"))

    @property
    def clips(self):
        """As the list shows them, in seconds."""
        texts = self.page.eval_on_selector_all("#clips input", "all => all.map(e => e.value)")
        times = [np.polyval([float(field) for field in text.split(":")], 60) for text in texts]
        return list(zip(times[::2], times[1::2], strict=True))

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def tab_to(self, locator):
        for _ in range(60):
            self.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError(f"Tab does not reach {locator}")

    def type_time(self, name, text):
        self.field(name).fill(text)
        self.press("Enter")

    def point_at(self, time, lane):
        """The pixel for a time in a lane, while the whole video shows."""
        box = self.page.locator(f"#{lane}-lane").bounding_box()
        share = time / float(self.timeline.get_attribute("aria-valuemax"))
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    def seek(self, time):
        self.page.mouse.click(*self.point_at(time, "ruler"))

    def drag(self, start, end):
        self.page.mouse.move(*self.point_at(start, "clips"))
        self.page.mouse.down()
        self.page.mouse.move(*self.point_at(end, "clips"), steps=3)
        self.page.mouse.up()

    def expect_frame(self, number):
        """Waits until the player shows that frame."""
        deadline = monotonic() + TIMEOUT
        while (shown := number_of(picture_of(self.page.locator("#screen")))) != number:
            assert monotonic() < deadline, f"frame {shown} shows at {self.time}, not {number}"

    def play_to_the_end(self):
        """Returns each time that the playhead was at."""
        return self.page.evaluate("""() => new Promise((done) => {
            const times = [];
            const [lanes, play] = ["lanes", "play"].map((id) => document.getElementById(id));
            new MutationObserver(() => {
                times.push(Number(lanes.ariaValueNow));
                if (play.ariaLabel === "Play") done(times);
            }).observe(lanes, {attributes: true});
            play.click();
        })""")

    def download(self, start):
        with self.page.expect_download() as waiting:
            start()
        file = self.downloads / waiting.value.suggested_filename
        waiting.value.save_as(file)
        return file

    def save(self):
        """Returns the saved summary's file, and the arguments of the command that is shown."""
        file = self.download(lambda: self.press("Control+s"))
        expect(self.page.get_by_role("dialog")).to_contain_text(file.name)
        program, *arguments = shlex.split(self.page.locator("#render-command").inner_text())
        assert program == "keyreel"
        self.press("Escape")
        return file, arguments

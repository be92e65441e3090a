// What the pointer does on the timeline: it seeks, and in the lane of clips it edits.

/** The clip under the pointer and its `edge` if that is near enough to grab. */
function grabAt(choice, view, time, reach) {
  const inside = rangeAt(choice.clips, time);
  const edges = ["start", "end"].flatMap((edge) => {
    const clip = inside ?? nearest(choice.clips, time, edge);
    return clip ? [{ clip, edge, distance: Math.abs(clip[edge] - time) }] : [];
  });
  const [closest] = edges.sort((a, b) => a.distance - b.distance);
  const third = inside ? (inside.end - inside.start) / 3 : Infinity;
  const most = Math.min(reach / view.pixelsPerSecond, third);
  return closest?.distance <= most ? closest : { clip: inside };
}

/** A time on a frame's boundary, or on a cut within a few pixels. */
function snapOnTimeline(view, time) {
  const cut = nearest(shots, time, "start")?.start;
  return Math.abs(cut - time) < Math.min(5 / view.pixelsPerSecond, 1) ? cut : snapToFrame(time);
}

/** A drag that began at `origin`. Given the pointer's time, it edits and returns a time to show. */
function beginClipDrag(choice, view, origin, { clip, edge }) {
  const gesture = Symbol("drag");
  const snap = (time) => snapOnTimeline(view, time);
  if (edge) {
    const least = edge === "start" ? 0 : snapToFrame(clip.start + frameLength);
    const most = edge === "start" ? snapToFrame(clip.end - frameLength) : duration;
    return (time) => {
      const wanted = clamp(snap(clip[edge] + time - origin), least, most);
      const trimmed = choice.trimClip(clip.id, edge, wanted, gesture) ?? clip;
      return edge === "start" ? trimmed.start : trimmed.end - frameLength / 2;
    };
  }
  if (clip) {
    const room = choice.roomAt(clip.start, clip.id);
    const length = clip.end - clip.start;
    return (time) => {
      const start = clamp(snap(clip.start + time - origin), room.start, tidy(room.end - length));
      const range = { start, end: snapToFrame(start + length) };
      choice.placeClip(range, { id: clip.id, anchor: clip.start, gesture });
      return start;
    };
  }
  let id;
  return (time) => {
    const range = { start: snap(Math.min(origin, time)), end: snap(Math.max(origin, time)) };
    id = choice.placeClip(range, { id, anchor: origin, gesture })?.id ?? id;
    return time;
  };
}

function setUpTimelinePointer(player, choice, view) {
  const lanes = $("#lanes");
  const peek = $("#peek");
  const xOf = (event) => event.clientX - lanes.getBoundingClientRect().left;
  const grabOf = (event) =>
    event.target.closest("#clips-lane") &&
    grabAt(choice, view, view.timeAt(xOf(event)), event.pointerType === "touch" ? 16 : 7);
  let press;

  function hover(event) {
    const grab = grabOf(event);
    lanes.style.cursor = !grab ? "" : grab.edge ? "ew-resize" : grab.clip ? "grab" : "crosshair";
    const time = view.timeAt(xOf(event));
    peek.hidden = event.pointerType === "touch";
    peek.style.left = `${clamp(xOf(event), 64, view.width - 64)}px`;
    $("span", peek).textContent = formatTime(time, 1);
    showNearestStill($("img", peek), time);
  }

  lanes.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const grab = grabOf(event);
    const origin = view.timeAt(xOf(event));
    const drag = grab ? beginClipDrag(choice, view, origin, grab) : (time) => time;
    press = { x: xOf(event), origin, drag, moved: false };
    peek.hidden = true;
    lanes.setPointerCapture(event.pointerId);
  };
  lanes.onpointermove = (event) => {
    if (!press) return hover(event);
    press.moved ||= Math.abs(xOf(event) - press.x) > 3;
    if (!press.moved || !event.isPrimary) return;
    player.pause();
    player.seek(press.drag(view.timeAt(clamp(xOf(event), 0, view.width))));
  };
  lanes.onpointerup = () => {
    if (press && !press.moved) player.seek(press.origin);
  };
  lanes.onlostpointercapture = () => (press = undefined);
  lanes.onpointerleave = () => (peek.hidden = true);
  // An undo in the middle of a drag could take its clip away.
  addEventListener("keydown", (event) => event.key.length === 1 && (press = undefined), true);

  lanes.onwheel = (event) => {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const factor = 2 ** (-clamp(event.deltaY, -50, 50) / 70);
      view.zoom(factor, view.timeAt(xOf(event)), xOf(event) / view.width);
    } else if (Math.abs(sideways) >= Math.abs(event.deltaY)) {
      view.scrollTo(view.start + sideways / view.pixelsPerSecond);
    } else {
      return;
    }
    event.preventDefault();
  };
}

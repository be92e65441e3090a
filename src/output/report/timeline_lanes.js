// Paints the timeline's lanes.

const colourOf = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Fills a range with `gap` pixels before the next, if it is wide enough to spare them. */
function fillRange(pen, view, range, { top = 0, height, gap = 0, radius = 0, least = 1 }) {
  const left = Math.max(-10, view.xOf(range.start));
  const width = Math.min(view.width + 10, view.xOf(range.end)) - left;
  if (width < 4) return pen.fillRect(left, top, Math.max(width, least), height);
  pen.beginPath();
  pen.roundRect(left, top, width - gap, height, radius);
  pen.fill();
}

/** A few clips show however short they are. Many must not seem to fill the video. */
const leastClipWidth = (view, clips) => Math.min(2, view.width / 4 / view.visible(clips).length);

function paintRuler(pen, view, height) {
  const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
  const least = 72 / view.pixelsPerSecond;
  const step = steps.find((each) => each >= least) ?? Math.ceil(least / 3600) * 3600;
  pen.font = "11px system-ui, sans-serif";
  for (let tick = Math.floor(view.start / step); tick * step < view.end; ++tick) {
    const x = Math.round(view.xOf(tick * step));
    const label = formatTime(tick * step, step < 1 ? 1 : 0);
    pen.fillStyle = colourOf("line");
    pen.fillRect(x, 4, 1, height - 4);
    pen.fillStyle = colourOf("muted");
    if (x >= 0 && x + 5 + pen.measureText(label).width < view.width) pen.fillText(label, x + 5, 14);
  }
}

/** One bar a score, or the mean of as many scores as fill two pixels. Clips tint theirs. */
function paintImportance(pen, view, height, { clips }) {
  const { step, scores } = summary.importance;
  const group = Math.ceil(2 / (step * view.pixelsPerSecond));
  const first = Math.floor(view.start / step / group) * group;
  pen.fillStyle = colourOf("importance");
  for (let index = first; index < scores.length && index * step < view.end; index += group) {
    const some = scores.slice(index, index + group);
    const bar = Math.max(1, (height * some.reduce((sum, score) => sum + score)) / some.length);
    const range = { start: index * step, end: (index + group) * step };
    fillRange(pen, view, range, { top: height - bar, height: bar, gap: 1, radius: [2, 2, 0, 0] });
  }
  pen.globalCompositeOperation = "source-atop";
  pen.fillStyle = colourOf("clip");
  pen.globalAlpha = 0.75;
  const least = leastClipWidth(view, clips);
  for (const clip of view.visible(clips)) fillRange(pen, view, clip, { height, least });
}

function paintShots(pen, view, height) {
  pen.fillStyle = colourOf("shot");
  const first = countWhile(shots, (shot) => shot.end < view.start);
  view.visible(shots).forEach((shot, index) => {
    pen.globalAlpha = (first + index) % 2 ? 0.65 : 1;
    fillRange(pen, view, shot, { height, gap: 1.5, radius: 3 });
  });
}

function paintEvents(pen, view, height) {
  pen.fillStyle = colourOf("event");
  const least = leastClipWidth(view, events);
  for (const event of view.visible(events)) fillRange(pen, view, event, { height, radius: 3, least });
}

/** Diamonds, or ticks where those would run together. */
function paintKeyframes(pen, view, height, { keyframes }) {
  const shown = keyframes.slice(
    countWhile(keyframes, ({ time }) => time < view.start),
    countWhile(keyframes, ({ time }) => time <= view.end),
  );
  const columns = new Set(shown.map(({ time }) => Math.floor(view.xOf(time))));
  const crowded = shown.length > view.width / 10;
  const [middle, radius] = [height / 2, 5];
  pen.fillStyle = colourOf("keyframe");
  pen.globalAlpha = crowded ? 0.6 : 1;
  pen.beginPath();
  for (const x of columns) {
    if (crowded) {
      pen.rect(x, middle - radius, 1, 2 * radius);
    } else {
      pen.moveTo(x - radius, middle);
      pen.lineTo(x, middle - radius);
      pen.lineTo(x + radius, middle);
      pen.lineTo(x, middle + radius);
    }
  }
  pen.fill();
}

/** Each with its handles and number, where those fit. */
function paintClips(pen, view, height, { clips }) {
  const [fill, ink] = [colourOf("clip"), colourOf("background")];
  const first = countWhile(clips, (clip) => clip.end < view.start);
  const least = leastClipWidth(view, clips);
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textAlign: "center" });
  view.visible(clips).forEach((clip, index) => {
    const [left, right] = [view.xOf(clip.start), view.xOf(clip.end)];
    pen.fillStyle = fill;
    fillRange(pen, view, clip, { height, gap: 1, radius: 5, least });
    pen.fillStyle = ink;
    if (right - left > 18) {
      for (const x of [left + 4, right - 6]) pen.fillRect(x, height / 2 - 5, 1, 10);
    }
    const number = String(first + index + 1);
    const [from, to] = [Math.max(left, 0), Math.min(right, view.width)];
    if (to - from > 18 + 8 * number.length) pen.fillText(number, (from + to) / 2, height / 2 + 4);
  });
}

/** Paints the lanes that are not hidden, each with the lost ranges over it. */
function paintLanes(view, choice) {
  const painters = {
    ruler: paintRuler,
    importance: paintImportance,
    shots: paintShots,
    events: paintEvents,
    keyframes: paintKeyframes,
    clips: paintClips,
  };
  for (const [name, paint] of Object.entries(painters)) {
    const canvas = $(`#${name}-lane:not([hidden]) canvas`);
    if (!canvas) continue;
    const height = canvas.clientHeight;
    canvas.width = Math.round(view.width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    paint(pen, view, height, choice);
    pen.globalCompositeOperation = "source-over";
    pen.globalAlpha = 0.3;
    pen.fillStyle = colourOf("lost");
    for (const range of lost) fillRange(pen, view, range, { height });
  }
}

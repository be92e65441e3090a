// The summary as keyreel wrote it, and what follows from it.

const summary = JSON.parse($("#summary").text);
const { source } = summary;
const { duration } = source;
const aspect = clamp(source.width / source.height, 0.5, 3);
const shots = summary.shots ?? [];
const events = summary.events ?? [];
const lost = summary.lost ?? [];
const renderedClips = summary.skim?.clips ?? [];

/** The source's files, with `start`, `end`, `path`, `name`, `urls` and whether each is `remote`. */
const parts = JSON.parse($("#locations").text).map((location, index) => {
  const { start = 0, end = duration, path } = source.parts?.[index] ?? source;
  const name = (location.remote ? path.replace(/[?#].*/s, "") : path).match(/([^/]*)\/*$/)[1];
  return { ...location, start, end, path, name };
});

/** The address of a file that the summary names. */
const urlOf = (file) => `./${file.split("/").map(encodeURIComponent).join("/")}`;

const stills = [...(summary.keyframes ?? []), ...events.map(({ keyframe }) => keyframe)]
  .filter((keyframe) => keyframe?.image)
  .sort((a, b) => a.time - b.time);

/** Shows the still nearest to `time` in `image`, or hides that if there is none. */
function showNearestStill(image, time) {
  const still = nearest(stills, time);
  image.hidden = !still;
  if (still && image.getAttribute("src") !== urlOf(still.image)) image.src = urlOf(still.image);
}

/** In seconds. At a variable rate, the usual one. */
const frameLength =
  source.frame_rate?.split("/").reduce((frames, seconds) => seconds / frames) ??
  duration / source.frames;

/** Containers such as Matroska round times to milliseconds, so a frame may start this far off. */
const timeSlack = 0.001;

/** When the frame that shows at `time` is due. At a variable rate, only the player can tell. */
const dueTime = (time) =>
  source.variable_rate ? time : Math.floor((time + timeSlack) / frameLength) * frameLength;

/** That frame's start, late enough for a key frame there to show it. */
const withinFrame = (time) => Math.abs(cutOff(-dueTime(time), 3));

/** That frame's start, early enough for a clip from there to hold it. */
function frameStart(time) {
  const start = cutOff(dueTime(time), 3);
  const cut = nearest(shots, start, "start")?.start;
  return Math.abs(cut - start) < frameLength / 2 ? cut : start;
}

/** The frame boundary nearest to `time`. */
function snapToFrame(time) {
  if (time > duration - frameLength / 2) return duration;
  return frameStart(Math.max(0, source.variable_rate ? time : time + frameLength / 2));
}

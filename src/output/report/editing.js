// Edits by button and key, with a word on what came of them.

const newClipSeconds = 5;

/** Trims a clip, and says why if it cannot have the time asked for. */
function trimAndExplain(choice, id, edge, time) {
  const clip = choice.trimClip(id, edge, time);
  if (!clip) {
    say("A clip must end at least a frame after it starts.");
  } else if (clip[edge] !== time) {
    const limit = [0, duration].includes(clip[edge]) ? `The video's ${edge}` : "Another clip";
    say(`${limit} stops it at ${formatTime(clip[edge], 3)}.`);
  }
  return choice.clip(id);
}

/** The clip that holds the frame on screen, or else the playhead. */
const clipAt = ({ clips }, { time, frameTime }) =>
  rangeAt(clips, frameTime + timeSlack) ?? rangeAt(clips, time);

/** Begins with the frame on screen. */
function addClipAt(choice, player) {
  const { time, frameTime } = player;
  if (clipAt(choice, player)) return say("There is a clip here already.");
  const range = { start: frameStart(frameTime), end: snapToFrame(time + newClipSeconds) };
  const clip = choice.placeClip(range, { anchor: time });
  say(clip ? `Added a clip at ${formatTime(clip.start, 1)}.` : "There is no room for a clip here.");
}

/** Trims the clip at the playhead, or else begins one. */
function startClipAt(choice, player) {
  const clip = clipAt(choice, player);
  if (clip) trimAndExplain(choice, clip.id, "start", frameStart(player.frameTime));
  else addClipAt(choice, player);
}

/** Ends the clip at or before `time`. The frame on screen becomes its last. */
function endClipAt(choice, { time }) {
  const clip = choice.clips.findLast(({ start }) => start <= time);
  if (clip) trimAndExplain(choice, clip.id, "end", snapToFrame(frameStart(time) + frameLength));
  else say("No clip starts before here.");
}

function dropClipAt(choice, player) {
  const clip = clipAt(choice, player);
  if (clip) choice.dropClip(clip.id);
  say(clip ? `Dropped the clip at ${formatTime(clip.start, 1)}.` : "There is no clip here.");
}

function addKeyframeAt(choice, { frameTime }) {
  const start = withinFrame(Math.min(frameTime, duration - frameLength / 2));
  const added = choice.addKeyframe(start);
  say(added ? `Added a key frame at ${formatTime(start, 1)}.` : "This is a key frame already.");
}

function setUpEditing(player, choice) {
  $("#add-clip").onclick = () => addClipAt(choice, player);
  $("#add-keyframe").onclick = () => addKeyframeAt(choice, player);
  $("#undo").onclick = () => choice.undo();
  $("#redo").onclick = () => choice.redo();
  choice.watch(() => {
    setAvailable($("#undo"), choice.canUndo);
    setAvailable($("#redo"), choice.canRedo);
  });
}

// The user's choice of clips and key frames, with its history.

/**
 * Both lists are in time order, and clips never overlap. No list or item is changed in place. An
 * item's `id` is its index in the summary, or negative if the user added it.
 */
class Choice extends Watched {
  #state = {
    clips: renderedClips.map(({ start, end }, id) => ({ id, start, end })),
    keyframes: (summary.keyframes ?? []).map(({ time, image }, id) => ({ id, time, image })),
  };
  #saved = this.#state;
  #past = [];
  #future = [];
  #gesture;
  #lastId = 0;

  get clips() {
    return this.#state.clips;
  }

  get keyframes() {
    return this.#state.keyframes;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get unsaved() {
    return this.#state !== this.#saved;
  }

  markSaved() {
    this.#saved = this.#state;
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  clip(id) {
    return this.clips.find((clip) => clip.id === id);
  }

  /** The stretch around `time` that no clip takes, other than the one with `id`. */
  roomAt(time, id) {
    const others = this.clips.filter((clip) => clip.id !== id);
    const next = countWhile(others, (clip) => clip.start <= time);
    return { start: others[next - 1]?.end ?? 0, end: others[next]?.start ?? duration };
  }

  /**
   * Gives the clip with `id`, or a new one, as much of `range` as is free around `anchor`. Returns
   * the clip, or nothing if that is under a frame. Changes with the same `gesture` undo as one.
   */
  placeClip(range, { id = --this.#lastId, anchor = range.start, gesture } = {}) {
    const room = this.roomAt(anchor, id);
    const [start, end] = [Math.max(range.start, room.start), Math.min(range.end, room.end)];
    if (!(end - start >= Math.max(frameLength - timeSlack, frameLength / 2))) return undefined;
    const old = this.clip(id);
    if (old?.start === start && old.end === end) return old;
    const clip = { id, start, end };
    const clips = [...this.clips.filter((other) => other !== old), clip];
    this.#apply({ clips: clips.sort((a, b) => a.start - b.start) }, gesture);
    return clip;
  }

  /** Moves the `edge`, "start" or "end", as far towards `time` as the neighbours allow. */
  trimClip(id, edge, time, gesture) {
    const clip = this.clip(id);
    return this.placeClip({ ...clip, [edge]: time }, { id, anchor: clip.start, gesture });
  }

  dropClip(id) {
    this.#apply({ clips: this.clips.filter((clip) => clip.id !== id) });
  }

  /** False if that frame is a key frame already. */
  addKeyframe(time) {
    if (Math.abs(nearest(this.keyframes, time)?.time - time) < frameLength / 2) return false;
    const keyframes = [...this.keyframes, { id: --this.#lastId, time }];
    this.#apply({ keyframes: keyframes.sort((a, b) => a.time - b.time) });
    return true;
  }

  dropKeyframe(id) {
    this.#apply({ keyframes: this.keyframes.filter((keyframe) => keyframe.id !== id) });
  }

  #apply(change, gesture) {
    if (!gesture || gesture !== this.#gesture) this.#past.push(this.#state);
    this.#gesture = gesture;
    this.#future = [];
    this.#state = { ...this.#state, ...change };
    this.changed();
  }

  #travel(from, to) {
    if (from.length === 0) return;
    to.push(this.#state);
    this.#state = from.pop();
    this.#gesture = undefined;
    this.changed();
  }
}

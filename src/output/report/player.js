// Plays the source across its parts, the chosen clips, or the skim, on the source's clock.

/** The skim's clips, each with where it lies in the skim's file. */
function placeInSkim(clips) {
  let end = 0;
  return clips.map((clip) => ({ clip, start: end, end: (end += clip.end - clip.start) }));
}

class Player extends Watched {
  /** "source", "clips" or "skim". */
  mode = "source";
  time = 0;
  playing = false;
  skim = summary.skim?.file ? { urls: [urlOf(summary.skim.file)], name: summary.skim.file } : null;

  #video;
  #choice;
  #pieces = placeInSkim(renderedClips);
  #remoteAllowed = false;
  #loaded; // The file in the video element.
  #attempt = 0; // Which of its addresses.
  #origin; // Of its first frame on the browser's clock; unknown while it loads.
  #pictureTime; // Of the frame on screen, on that clock; unknown during a seek.
  #pictureRequest = 0;
  #frameRequest;

  constructor(video, choice) {
    super();
    this.#video = video;
    this.#choice = choice;
    video.addEventListener("loadeddata", () => {
      // With a video codec that it lacks, a browser may offer the sound alone.
      if (video.videoWidth === 0) this.#onError();
      else if (document.hidden) this.#onOpened(video.currentTime); // No frame would come.
    });
    video.addEventListener("error", () => this.#onError());
    video.addEventListener("ended", () => this.#onEnded());
    video.addEventListener("timeupdate", () => this.#follow());
    // The system's media keys go straight to the element.
    video.addEventListener("play", () => !this.playing && !video.paused && this.play());
    video.addEventListener("pause", () => {
      if (this.#ready && video.paused && !video.ended) this.pause();
    });
    this.#show();
  }

  /** The file that holds the present moment. */
  get file() {
    return this.mode === "skim" ? this.skim : (rangeFrom(parts, this.time) ?? parts.at(-1));
  }

  /** Why that file is not showing: "unplayable", "remote" or nothing. */
  get obstacle() {
    if (this.file.unplayable) return "unplayable";
    return this.file.remote && !this.#remoteAllowed ? "remote" : undefined;
  }

  /** The present time, or at a variable rate the start of the frame on screen, if that is known. */
  get frameTime() {
    const known = this.#ready && this.mode !== "skim" && this.#pictureTime !== undefined;
    if (!source.variable_rate || !known) return this.time;
    return this.#timeInSource(this.#pictureTime - this.#origin);
  }

  allowRemote() {
    this.#remoteAllowed = true;
    this.#show();
  }

  /** A time that the present mode leaves out is shown in the source. */
  seek(time) {
    this.time = clamp(time, 0, duration);
    if (!rangeAt(this.#ranges, this.time)) this.mode = "source";
    this.#video.removeAttribute("poster");
    this.#show();
  }

  setMode(mode) {
    this.mode = mode;
    this.#continueFrom(rangeFrom(this.#ranges, this.time) ? this.time : 0);
  }

  play() {
    if (this.obstacle && this.skim && !this.skim.unplayable) this.mode = "skim";
    this.playing = true;
    this.#continueFrom(rangeFrom(this.#ranges, this.time + 2 * frameLength) ? this.time : 0);
    this.#followEachFrame();
  }

  pause() {
    this.#video.pause();
    if (this.#running) this.time = this.#timeNow();
    this.playing = false;
    this.changed();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  get #ranges() {
    return { source: parts, clips: this.#choice.clips, skim: renderedClips }[this.mode];
  }

  get #ready() {
    return this.#origin !== undefined && this.#loaded === this.file;
  }

  get #running() {
    return this.playing && this.#ready && !this.#video.seeking;
  }

  /** Never earlier than it was, as rounding could make it just after a seek. */
  #timeNow() {
    return Math.max(this.time, this.#timeInSource(this.#video.currentTime - this.#origin));
  }

  /** Goes to the first moment from `time` on that the mode plays. */
  #continueFrom(time) {
    this.seek(Math.max(time, rangeFrom(this.#ranges, time)?.start ?? this.time));
  }

  #timeInFile() {
    if (this.mode !== "skim") return this.time - this.file.start;
    const piece = this.#pieces[countWhile(renderedClips, (clip) => clip.end <= this.time)];
    return piece.start + this.time - piece.clip.start;
  }

  #timeInSource(timeInFile) {
    if (this.mode !== "skim") return Math.min(this.file.start + timeInFile, this.file.end);
    const { clip, start } = rangeFrom(this.#pieces, timeInFile) ?? this.#pieces.at(-1);
    return Math.min(clip.start + timeInFile - start, clip.end - timeSlack);
  }

  /** Brings the video element in line with the mode, the time and whether it should play. */
  #show() {
    const video = this.#video;
    if (this.obstacle) {
      this.pause();
      return;
    }
    if (this.#loaded !== this.file) {
      this.#load(0);
    } else if (this.#ready) {
      const wanted = this.#origin + this.#timeInFile();
      if (Math.abs(video.currentTime - wanted) > 1.5 * timeSlack) {
        this.#pictureTime = undefined;
        video.currentTime = wanted + timeSlack;
      }
      // A refusal shows as the element's own error or pause.
      if (this.playing) video.play().catch(() => {});
    }
    this.changed();
  }

  #load(attempt) {
    [this.#loaded, this.#attempt, this.#origin] = [this.file, attempt, undefined];
    this.#video.src = this.file.urls[attempt];
    this.#video.cancelVideoFrameCallback(this.#pictureRequest);
    this.#watchPictures();
  }

  #watchPictures() {
    this.#pictureRequest = this.#video.requestVideoFrameCallback((now, { mediaTime }) => {
      this.#watchPictures();
      this.#pictureTime = mediaTime;
      if (this.#origin === undefined) this.#onOpened(mediaTime);
    });
  }

  /** The browser counts in the file's own timestamps, which need not begin at zero. */
  #onOpened(origin) {
    this.#origin = origin;
    this.#loaded.foundAt = this.#attempt;
    this.#show();
  }

  #onError() {
    const [file, opened] = [this.#loaded, this.#origin !== undefined];
    this.#loaded = undefined;
    this.#video.cancelVideoFrameCallback(this.#pictureRequest);
    if (file !== this.file) return;
    if (opened) {
      // Damage: the next seek opens the file again.
      say(`The browser cannot play on from ${formatTime(this.time)}.`);
      this.pause();
    } else if (this.#attempt + 1 < file.urls.length) {
      this.#load(this.#attempt + 1);
    } else {
      file.unplayable = true;
      this.pause();
    }
  }

  #onEnded() {
    if (this.playing && this.#ready) this.#moveOn(this.file.end ?? duration);
  }

  /** Plays on from `time`, or stops on the last frame if nothing follows. */
  #moveOn(time) {
    if (rangeFrom(this.#ranges, time)) return this.#continueFrom(time);
    this.pause();
    this.seek(Math.min(time, this.#ranges.at(-1)?.end ?? time) - frameLength / 2);
  }

  #follow() {
    if (!this.#running) return;
    const time = this.#timeNow();
    const range = rangeAt(this.#ranges, this.time);
    const end = this.mode === "skim" ? duration : Math.min(range?.end ?? time, this.file.end);
    if (time >= end - timeSlack) return this.#moveOn(end);
    this.time = time;
    this.changed();
  }

  #followEachFrame() {
    cancelAnimationFrame(this.#frameRequest);
    this.#follow();
    if (this.playing) this.#frameRequest = requestAnimationFrame(() => this.#followEachFrame());
  }
}

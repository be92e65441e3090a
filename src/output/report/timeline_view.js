// Which stretch of the video the timeline shows, and where a time falls in it.

class TimelineView extends Watched {
  start = 0;
  span = duration;
  /** In CSS pixels. */
  width = 1;
  leastSpan = Math.min(duration, 24 * frameLength);

  get end() {
    return this.start + this.span;
  }

  get pixelsPerSecond() {
    return this.width / this.span;
  }

  xOf(time) {
    return (time - this.start) * this.pixelsPerSecond;
  }

  timeAt(x) {
    return clamp(this.start + x / this.pixelsPerSecond, 0, duration);
  }

  shows(time) {
    return time >= this.start && time <= this.end;
  }

  resize(width) {
    this.width = Math.max(1, width);
    this.changed();
  }

  scrollTo(start) {
    this.start = clamp(start, 0, duration - this.span);
    this.changed();
  }

  /** Afterwards `time` lies at `share` of the width, as far as the video's ends allow. */
  zoom(factor, time, share) {
    this.span = clamp(this.span / factor, this.leastSpan, duration);
    this.scrollTo(time - share * this.span);
  }

  reveal(time) {
    if (!this.shows(time)) this.scrollTo(time - this.span / 5);
  }

  /** The ranges that are in view. */
  visible(ranges) {
    return ranges.slice(
      countWhile(ranges, (range) => range.end < this.start),
      countWhile(ranges, (range) => range.start <= this.end),
    );
  }
}

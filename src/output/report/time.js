// Times in seconds, as people read and type them, and searches in lists that are in time order.

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** The same time without the noise of floating point. Summaries hold microseconds. */
const tidy = (time) => Math.round(time * 1e6) / 1e6;

/** Rounded down to `decimals` places. */
const cutOff = (time, decimals) => Math.floor(tidy(time) * 10 ** decimals + 1e-4) / 10 ** decimals;

/** "1:02:03.5" or, under an hour, "2:03.5". */
function formatTime(time, decimals = 0) {
  const [whole, fraction] = cutOff(time, decimals).toFixed(decimals).split(".");
  const pad = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const clock = `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
  return fraction ? `${clock}.${fraction}` : clock;
}

const formatLength = (seconds) =>
  seconds < 59.95 ? `${seconds.toFixed(1)} s` : formatTime(Math.round(seconds));

/** Reads "90", "90.5s", "1:30", "1:02:03,5" or "1h30m". NaN for anything else. */
function parseTime(text) {
  const plain = text.replace(",", ".").trim().toLowerCase();
  const fields =
    plain.match(/^(?:(\d+):(?=[0-5]?\d:))?(?:(\d+):(?=[0-5]?\d(?!\d)))?(\d+\.?\d*|\.\d+)$/) ??
    plain.match(/^(?=.)(?:([\d.]+)h)? ?(?:([\d.]+)m)? ?(?:([\d.]+) ?s)?$/);
  if (!fields) return NaN;
  return tidy(fields.slice(1).reduce((sum, field) => sum * 60 + Number(field ?? 0), 0));
}

/** How many items at the front of `items` pass a test that the rest fail. */
function countWhile(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The range that holds `time`, or else the next one. */
const rangeFrom = (ranges, time) => ranges[countWhile(ranges, (range) => range.end <= time)];

function rangeAt(ranges, time) {
  const range = rangeFrom(ranges, time);
  return range?.start <= time ? range : undefined;
}

/** The item whose `key` is nearest to `time`. */
function nearest(items, time, key = "time") {
  const next = countWhile(items, (item) => item[key] < time);
  const [before, after] = [items[next - 1], items[next]];
  return !after || time - before?.[key] < after[key] - time ? before : after;
}

const totalLength = (ranges) => tidy(ranges.reduce((sum, { start, end }) => sum + end - start, 0));

// The top of the page: the video's name, its facts, and what went wrong with it.

function showHeading() {
  $("#name").textContent = parts[0].name;
  document.title = `${parts[0].name} – keyreel`;
  const facts = [
    formatTime(duration),
    `${source.width}×${source.height}`,
    source.codec,
    parts.length > 1 && counted(parts.length, "part"),
    shots.length > 0 && counted(shots.length, "shot"),
    summary.events && counted(events.length, "event"),
    source.recorded_at?.replace(/T(\d\d:\d\d)[\d:.]*/, " $1").replace(/Z$/, " UTC"),
  ];
  $("#facts").textContent = facts.filter(Boolean).join(" · ");
}

function showWarnings(player) {
  const lines = (summary.warnings ?? []).map((text) => element("li", text));
  if (lost.length > 0) lines.push(element("li", "Lost video, red on the timeline: "));
  for (const { start, end } of lost) {
    const button = element("button", `${formatTime(start, 1)}–${formatTime(end, 1)}`);
    button.onclick = () => player.seek(start);
    lines.at(-1).append(button);
  }
  $("#warnings").hidden = lines.length === 0;
  for (const line of lines) $("#warnings ul").append(line);
}

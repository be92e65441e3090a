// The timeline: keeps its lanes, playhead and zoom controls up to date.

function setUpTimeline(player, choice) {
  const view = new TimelineView();
  const [lanes, pan, playhead] = [$("#lanes"), $("#pan"), $("#playhead")];
  $("#importance-lane").hidden = !summary.importance;
  $("#shots-lane").hidden = shots.length === 0;
  $("#events-lane").hidden = events.length === 0;
  lanes.setAttribute("aria-valuemax", duration);

  let paintRequest;
  function repaint() {
    cancelAnimationFrame(paintRequest);
    paintRequest = requestAnimationFrame(() => paintLanes(view, choice));
  }

  function placePlayhead() {
    playhead.hidden = !view.shows(player.time);
    playhead.style.translate = `${view.xOf(player.time)}px`;
  }

  let previousTime = 0;
  player.watch(() => {
    // While playing, a user who has scrolled away from the playhead is left there.
    const moved = player.time !== previousTime;
    if (moved && (!player.playing || view.shows(previousTime))) view.reveal(player.time);
    previousTime = player.time;
    placePlayhead();
    lanes.setAttribute("aria-valuenow", tidy(player.time));
    lanes.setAttribute("aria-valuetext", formatTime(player.time, player.playing ? 0 : 2));
  });
  choice.watch(repaint);
  view.watch(() => {
    const whole = view.span === duration;
    Object.assign(pan, { max: duration - view.span, value: view.start, disabled: whole });
    pan.style.setProperty("--shown", `${(100 * view.span) / duration}%`);
    pan.setAttribute("aria-valuetext", `${formatTime(view.start)} to ${formatTime(view.end)}`);
    setAvailable($("#zoom-in"), view.span > view.leastSpan);
    setAvailable($("#zoom-out"), !whole);
    setAvailable($("#zoom-all"), !whole);
    placePlayhead();
    repaint();
  });

  new ResizeObserver(() => view.resize(lanes.clientWidth)).observe(lanes);
  const zoomBy = (factor) => () =>
    view.zoom(factor, view.shows(player.time) ? player.time : view.start + view.span / 2, 0.5);
  $("#zoom-in").onclick = zoomBy(3);
  $("#zoom-out").onclick = zoomBy(1 / 3);
  $("#zoom-all").onclick = zoomBy(0);
  pan.oninput = () => view.scrollTo(pan.valueAsNumber);
  pan.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    view.scrollTo(view.start + (direction * view.span) / 4);
  };
  setUpTimelinePointer(player, choice, view);
}

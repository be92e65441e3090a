// The grid of events, each shown by its key frame.

function makeEventTile({ start, end, keyframe }) {
  const tile = fromTemplate("#event-template");
  const label = `${formatTime(start)}–${formatTime(end)}`;
  if (keyframe?.image) $("img", tile).src = urlOf(keyframe.image);
  else $("img", tile).remove();
  $("span", tile).textContent = label;
  $(".seek", tile).setAttribute("aria-label", `Event ${label}`);
  return tile;
}

function setUpEventList(player) {
  if (events.length === 0) return;
  $("#events").hidden = false;
  $("#event-count").textContent = events.length.toLocaleString("en");
  const tiles = new RowList($("#events"), { ...tileShape, make: makeEventTile, fill: () => {} });
  tiles.show(events.map((event, id) => ({ ...event, id })));
  tiles.list.onclick = ({ target }) => {
    if (target.closest(".seek")) player.seek(tiles.itemOf(target).start);
  };
  player.watch(() => {
    const now = player.time + frameLength / 2;
    const index = countWhile(events, ({ start }) => start <= now) - 1;
    tiles.markCurrent(now < events[index]?.end ? index : -1, !tiles.busy);
  });
}

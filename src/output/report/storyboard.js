// The grid of key frames. It is one stop for Tab, and the arrows move within it.

const tileShape = {
  leastWidth: aspect < 1 ? 80 : innerWidth < 600 ? 120 : 148,
  heightFor: (width) => width / aspect,
  gap: 8,
};

function makeTile({ time, image }) {
  const tile = fromTemplate("#tile-template");
  const label = formatTime(time, duration < 600 ? 1 : 0);
  if (image) $("img", tile).src = urlOf(image);
  else $("img", tile).remove();
  tile.classList.toggle("new", !image);
  $("span", tile).textContent = label;
  $(".seek", tile).setAttribute("aria-label", `Key frame at ${label}`);
  $(".drop", tile).setAttribute("aria-label", `Drop the key frame at ${label}`);
  return tile;
}

function setUpStoryboard(player, choice) {
  const tiles = new RowList($("#storyboard"), {
    ...tileShape,
    make: makeTile,
    fill: (tile, { id }) => ($(".seek", tile).tabIndex = id === tiles.keptId ? 0 : -1),
    fallback: $("#add-keyframe"),
  });

  function drop({ id, time }) {
    choice.dropKeyframe(id);
    say(`Dropped the key frame at ${formatTime(time, 1)}.`);
  }

  function markCurrent(follow) {
    const now = player.time + frameLength / 2;
    tiles.markCurrent(countWhile(choice.keyframes, ({ time }) => time <= now) - 1, follow);
  }

  tiles.list.onclick = ({ target }) => {
    if (target.closest(".drop")) {
      drop(tiles.itemOf(target));
    } else if (target.closest(".seek")) {
      tiles.markCurrent(tiles.indexOf(target), false);
      player.seek(tiles.itemOf(target).time);
    }
  };
  tiles.list.onkeydown = (event) => {
    const step = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -tiles.columns,
      ArrowDown: tiles.columns,
      PageUp: -tiles.pageSize,
      PageDown: tiles.pageSize,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    if (step && !event.altKey) tiles.focus(tiles.indexOf(event.target) + step);
    else if (["Delete", "Backspace"].includes(event.key)) drop(tiles.itemOf(event.target));
    else return;
    event.preventDefault();
  };

  choice.watch(() => {
    tiles.show(choice.keyframes);
    $("#keyframe-count").textContent = choice.keyframes.length.toLocaleString("en");
    markCurrent(false);
  });
  player.watch(() => markCurrent(!(player.playing && tiles.busy)));
}

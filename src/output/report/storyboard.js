// The grid of key frames. It is one stop for Tab, and the arrows move within it.

function setUpStoryboard(player, choice) {
  const keyframeOf = new WeakMap();
  let tabStop;

  function makeTile(keyframe) {
    const tile = fromTemplate("#tile-template");
    const time = formatTime(keyframe.time, duration < 600 ? 1 : 0);
    keyframeOf.set(tile, keyframe);
    if (keyframe.image) $("img", tile).src = urlOf(keyframe.image);
    else $("img", tile).remove();
    tile.classList.toggle("new", !keyframe.image);
    $("span", tile).textContent = time;
    $(".seek", tile).setAttribute("aria-label", `Key frame at ${time}`);
    $(".drop", tile).setAttribute("aria-label", `Drop the key frame at ${time}`);
    return tile;
  }

  const tiles = new RowList($("#storyboard ol"), makeTile, $("#add-keyframe"));
  const { list } = tiles;
  list.style.setProperty("--tile-width", source.width < source.height ? "92px" : "148px");

  function setTabStop(tile) {
    if (tabStop) $(".seek", tabStop).tabIndex = -1;
    tabStop = tile;
    if (tabStop) $(".seek", tabStop).tabIndex = 0;
  }

  function drop(tile) {
    const { id, time } = keyframeOf.get(tile);
    choice.dropKeyframe(id);
    say(`Dropped the key frame at ${formatTime(time, 1)}.`);
  }

  function markCurrent() {
    const { keyframes } = choice;
    const passed = countWhile(keyframes, ({ time }) => time <= player.time + frameLength / 2);
    tiles.markCurrent(keyframes[passed - 1]);
  }

  list.onclick = ({ target }) => {
    const tile = target.closest("li");
    if (target.closest(".drop")) drop(tile);
    else if (tile) player.seek(keyframeOf.get(tile).time);
  };
  list.addEventListener("focusin", ({ target }) => setTabStop(target.closest("li") ?? tabStop));
  list.onkeydown = (event) => {
    const tile = event.target.closest("li");
    if (!tile || event.altKey) return;
    const columns = getComputedStyle(list).gridTemplateColumns.split(" ").length;
    const page = columns * Math.ceil(list.clientHeight / tile.offsetHeight - 1);
    const step = {
      ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns,
      PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity,
    }[event.key];
    if (step) {
      const index = [...list.children].indexOf(tile) + step;
      $(".seek", list.children[clamp(index, 0, list.children.length - 1)]).focus();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      drop(tile);
    } else {
      return;
    }
    event.preventDefault();
  };

  let shown;
  choice.watch(() => {
    if (choice.keyframes === shown) return;
    shown = choice.keyframes;
    tiles.show(shown);
    if (!tabStop?.isConnected) setTabStop(list.firstElementChild);
    $("#keyframe-count").textContent = counted(shown.length, "key frame");
    markCurrent();
  });
  player.watch(markCurrent);
}

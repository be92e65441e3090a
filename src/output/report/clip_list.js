// The list of clips, where times are typed, and the skim's length.

/** The field's `defaultValue` tells whether the user has typed since. */
function showTime(field, time) {
  field.value = field.defaultValue = formatTime(time, 3);
}

function showSkimLength(clips) {
  const length = totalLength(clips);
  const facts = [counted(clips.length, "clip"), `${Math.round((100 * length) / duration)}%`];
  if (summary.skim?.copy) facts.push(staysLossless(clips) ? "lossless" : "no longer lossless");
  const total = element("strong", formatLength(length));
  $("#skim-length").replaceChildren(total, ` · ${facts.join(" · ")}`);
}

function setUpClipList(player, choice) {
  const edges = ["start", "end"];
  const shown = new WeakMap(); // What each row says.

  function setUpTimeField(field, id, edge) {
    function trim(time) {
      const clip = trimAndExplain(choice, id, edge, time);
      showTime(field, clip[edge]);
      player.seek(edge === "start" ? clip.start : clip.end - frameLength / 2);
    }
    field.onchange = () => {
      const time = parseTime(field.value);
      // The field shows fewer places than the summary holds.
      if (time >= 0 && time !== parseTime(field.defaultValue)) return trim(time);
      if (Number.isNaN(time)) say(`"${field.value}" is not a time. Type 90, 1:30.5 or 1:02:03.`);
      field.value = field.defaultValue;
    };
    field.onkeydown = (event) => {
      const frames = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Escape") field.value = field.defaultValue;
      if (!frames) return;
      event.preventDefault();
      trim(snapToFrame(choice.clip(id)[edge] + frames * frameLength));
    };
  }

  function makeRow({ id }) {
    const row = fromTemplate("#clip-template");
    for (const edge of edges) setUpTimeField($(`.${edge}`, row), id, edge);
    $(".drop", row).onclick = () => choice.dropClip(id);
    $(".preview", row).onclick = () => {
      player.seek(choice.clip(id).start);
      if (player.obstacle) return;
      player.setMode("clips");
      player.play();
    };
    return row;
  }

  function fillRow(row, clip, index) {
    const number = index + 1;
    if (shown.get(row)?.clip === clip && shown.get(row).number === number) return;
    shown.set(row, { clip, number });
    $(".preview", row).textContent = number;
    $(".preview", row).setAttribute("aria-label", `Preview clip ${number}`);
    $(".drop", row).setAttribute("aria-label", `Drop clip ${number}`);
    $(".length", row).textContent = formatLength(clip.end - clip.start);
    for (const edge of edges) {
      showTime($(`.${edge}`, row), clip[edge]);
      $(`.${edge}`, row).setAttribute("aria-label", `Clip ${number} ${edge}`);
    }
  }

  const rows = new RowList($("#clips"), {
    make: makeRow,
    fill: fillRow,
    leastWidth: duration < 3600 ? 264 : 312,
    heightFor: () => 36,
    gap: 6,
    fallback: $("#add-clip"),
  });
  const markCurrent = (follow) =>
    rows.markCurrent(choice.clips.indexOf(rangeAt(choice.clips, player.time)), follow);

  choice.watch(() => {
    rows.show(choice.clips);
    markCurrent(false);
    showSkimLength(choice.clips);
  });
  player.watch(() => markCurrent(!(player.playing && rows.busy)));
}

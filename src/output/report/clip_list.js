// The list of clips, where times are typed, and the skim's length.

/** Trims a clip, and says why if it cannot have the time asked for. */
function trimAndExplain(choice, id, edge, time) {
  const clip = choice.trimClip(id, edge, time);
  if (!clip) {
    say("A clip must end at least a frame after it starts.");
  } else if (clip[edge] !== time) {
    const limit = [0, duration].includes(clip[edge]) ? `The video's ${edge}` : "Another clip";
    say(`${limit} stops it at ${formatTime(clip[edge], 3)}.`);
  }
  return choice.clip(id);
}

function setUpClipList(player, choice) {
  const edges = ["start", "end"];
  const shown = new WeakMap(); // What each row says.

  function setUpTimeField(field, id, edge) {
    function trim(time) {
      const clip = trimAndExplain(choice, id, edge, time);
      field.value = formatTime(clip[edge], 3);
      player.seek(edge === "start" ? clip.start : clip.end - frameLength / 2);
    }
    field.onchange = () => {
      const [time, old] = [parseTime(field.value), formatTime(choice.clip(id)[edge], 3)];
      // The field shows fewer places than the summary holds.
      if (time >= 0 && time !== parseTime(old)) return trim(time);
      if (Number.isNaN(time)) say(`"${field.value}" is not a time. Type 90, 1:30.5 or 1:02:03.`);
      field.value = old;
    };
    field.onkeydown = (event) => {
      const frames = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Escape") field.value = formatTime(choice.clip(id)[edge], 3);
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

  function fillRow(row, clip, number) {
    if (shown.get(row)?.clip === clip && shown.get(row).number === number) return;
    shown.set(row, { clip, number });
    $(".preview", row).textContent = number;
    $(".preview", row).setAttribute("aria-label", `Preview clip ${number}`);
    $(".drop", row).setAttribute("aria-label", `Drop clip ${number}`);
    $(".length", row).textContent = formatLength(clip.end - clip.start);
    for (const edge of edges) {
      $(`.${edge}`, row).value = formatTime(clip[edge], 3);
      $(`.${edge}`, row).setAttribute("aria-label", `Clip ${number} ${edge}`);
    }
  }

  const rows = new RowList($("#clips ol"), makeRow, $("#add-clip"));
  const markCurrent = () => rows.markCurrent(rangeAt(choice.clips, player.time));
  rows.list.style.setProperty("--time-width", `${formatTime(duration, 3).length}ch`);

  choice.watch(() => {
    const { clips } = choice;
    rows.show(clips);
    clips.forEach((clip, index) => fillRow(rows.rowOf(clip), clip, index + 1));
    markCurrent();
    const length = totalLength(clips);
    const share = `${Math.round((100 * length) / duration)}%`;
    const lossless = summary.skim?.copy ? (staysLossless(clips) ? "lossless" : "re-encoded") : [];
    const facts = [counted(clips.length, "clip"), share].concat(lossless);
    $("#skim-length").replaceChildren(element("strong", formatLength(length)), ` · ${facts.join(" · ")}`);
  });
  player.watch(markCurrent);
}

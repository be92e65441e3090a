// The player's controls, and what stands in when the video cannot be shown.

function explainObstacle(player) {
  const { file, obstacle, skim } = player;
  if (obstacle === "remote") return `${file.name} is on the network, and loads only if you ask.`;
  return [
    `This browser cannot play ${file.name}, or the file has moved.`,
    stills.length > 0 ? "The nearest key frame stands in." : "",
    skim && !skim.unplayable ? "Play shows the skim." : "",
  ].join(" ");
}

function setUpPlayerPanel(player, choice) {
  const video = $("video");
  const note = $("#player-note");
  const modeButton = (mode) => $(`#modes [value=${mode}]`);
  const setIcon = (button, icon) => $("use", button).setAttribute("href", `#icon-${icon}`);

  // A video's first frame is often black.
  if (stills.length > 0) video.poster = urlOf(stills[0].image);
  $("#duration").textContent = `/ ${formatTime(duration)}`;
  modeButton("skim").parentElement.hidden = !player.skim;

  video.onclick = $("#play").onclick = () => player.toggle();
  $("#modes").onchange = (event) => player.setMode(event.target.value);
  $("#load-remote").onclick = () => {
    player.allowRemote();
    $("#play").focus();
  };
  $("#mute").onclick = () => {
    video.muted = !video.muted;
    $("#mute").setAttribute("aria-pressed", video.muted);
    setIcon($("#mute"), video.muted ? "muted" : "sound");
  };
  $("#enlarge").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : $("#player").requestFullscreen();

  choice.watch(() => {
    modeButton("clips").disabled = choice.clips.length === 0;
    if (choice.clips.length === 0 && player.mode === "clips") player.setMode("source");
  });

  player.watch(() => {
    $("#now").textContent = formatTime(player.time, 2);
    modeButton(player.mode).checked = true;
    const action = player.playing ? "Pause" : "Play";
    if ($("#play").getAttribute("aria-label") !== action) {
      $("#play").setAttribute("aria-label", action);
      setIcon($("#play"), action.toLowerCase());
    }

    video.hidden = Boolean(player.obstacle);
    note.hidden = $("#stand-in").hidden = !player.obstacle;
    if (!player.obstacle) return;
    showNearestStill($("#stand-in"), player.time);
    $("#load-remote").hidden = player.obstacle !== "remote";
    const text = explainObstacle(player);
    if ($("p", note).textContent !== text) $("p", note).textContent = text;
  });
}

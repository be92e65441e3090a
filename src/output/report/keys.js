// The keys that work anywhere on the page.

function setUpKeys(player, choice) {
  const press = (id) => () => $(id).click();
  const skip = (seconds) => (event) =>
    player.seek(player.time + seconds * (event.shiftKey ? 10 : 1));
  const stepFrame = (frames) => () => {
    player.pause();
    player.seek(snapToFrame(frameStart(player.time) + frames * frameLength));
  };
  const seekKeyframe = (keyframe) => keyframe && player.seek(keyframe.time);
  const previous = () => {
    const before = player.time - (player.playing ? 0.5 : 0); // Or it would find the same one again.
    seekKeyframe(choice.keyframes.findLast(({ time }) => time < before));
  };
  const next = () => seekKeyframe(choice.keyframes.find(({ time }) => time > player.time));

  const plain = {
    " ": () => player.toggle(),
    arrowleft: skip(-1),
    arrowright: skip(1),
    ",": stepFrame(-1),
    ".": stepFrame(1),
    p: previous,
    n: next,
    i: () => startClipAt(choice, player),
    o: () => endClipAt(choice, player),
    x: () => dropClipAt(choice, player),
    k: press("#add-keyframe"),
    "+": press("#zoom-in"),
    "=": press("#zoom-in"),
    "-": press("#zoom-out"),
    0: press("#zoom-all"),
    m: press("#mute"),
    f: press("#enlarge"),
    "?": press("#show-keys"),
  };
  const onTimeline = {
    arrowdown: skip(-1),
    arrowup: skip(1),
    pagedown: skip(-duration / 20),
    pageup: skip(duration / 20),
    home: () => player.seek(0),
    end: () => player.seek(duration),
  };
  const withControl = {
    z: (event) => (event.shiftKey ? choice.redo() : choice.undo()),
    y: () => choice.redo(),
    s: () => {
      $("#save-summary").focus(); // Takes up a time that is being typed.
      $("#save-summary").click();
    },
  };

  function actionOf(event) {
    const [key, { target }] = [event.key.toLowerCase(), event];
    if (event.defaultPrevented || event.altKey || $("dialog[open]")) return undefined;
    const inField = target.matches("[type=text]");
    // What has been typed but not entered is the field's own to undo.
    if (inField && key !== "s" && target.value !== target.defaultValue) return undefined;
    if (event.ctrlKey || event.metaKey) return withControl[key];
    if (inField) return undefined;
    if (key.startsWith("arrow") && target.matches("input")) return undefined;
    // Space presses a button, but on a key frame that was just clicked the user means "play".
    if (key === " " && target.matches("button:not(.seek), summary")) return undefined;
    return (target.id === "lanes" && onTimeline[key]) || plain[key];
  }

  $("#show-keys").onclick = () => $("#keys-dialog").showModal();
  addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}

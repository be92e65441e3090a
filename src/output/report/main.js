// Puts the page together.

function main() {
  const choice = new Choice();
  const player = new Player($("video"), choice);
  document.body.style.setProperty("--aspect", aspect);
  showHeading();
  showWarnings(player);
  setUpPlayerPanel(player, choice);
  setUpTimeline(player, choice);
  setUpClipList(player, choice);
  setUpStoryboard(player, choice);
  setUpEventList(player);
  setUpEditing(player, choice);
  setUpSaving(choice);
  setUpKeys(player, choice);
}

main();

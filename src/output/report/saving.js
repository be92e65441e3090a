// Saves the choice as a summary or as labels.

const isUntouched = ({ id, start, end }) =>
  renderedClips[id]?.start === start && renderedClips[id].end === end;

/** A copied skim's clips lie on the source's own key frames, which the page does not know. */
const staysLossless = (clips) => clips.every(isUntouched);

/** The summary with every number as it was written, where the browser can keep that. */
const exactSummary = () =>
  JSON.parse($("#summary").text, (key, value, context) =>
    typeof value === "number" && context ? JSON.rawJSON(context.source) : value,
  );

function editedClip(clip, written) {
  const entry = { ...written };
  for (const edge of ["start", "end"]) {
    if (clip[edge] !== renderedClips[clip.id]?.[edge]) entry[edge] = clip[edge];
  }
  return entry;
}

/** The summary with the choice in it, and all else as it was. */
function editedSummary({ clips, keyframes }) {
  const edited = exactSummary();
  if (edited.keyframes || keyframes.length > 0) {
    edited.keyframes = keyframes.map(({ id, time }) => edited.keyframes?.[id] ?? { time });
  }
  if (clips.length === renderedClips.length && clips.every(isUntouched)) return edited;
  const skim = (edited.skim ??= {});
  skim.clips = clips.map((clip) => editedClip(clip, skim.clips?.[clip.id]));
  skim.duration = totalLength(clips);
  if (skim.copy && !staysLossless(clips)) skim.copy = false;
  if (clips.length === 0) delete edited.skim;
  return edited;
}

/** Quoted, and with an apostrophe before what a spreadsheet would take for a formula. */
const csvText = (text) => `"${text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;

/** Labels are of files, so a joined recording's clips are cut and timed by its parts. */
function labelsCsv(clips, user) {
  const rows = parts.flatMap((part) => {
    const inPart = (time) => Number((clamp(time, part.start, part.end) - part.start).toFixed(6));
    return clips
      .map(({ start, end }) => [csvText(part.name), csvText(user), inPart(start), inPart(end)])
      .filter(([, , start, end]) => start < end);
  });
  return ["video,user,start,end", ...rows].map((row) => `${row}\r\n`).join("");
}

/** A name that no browser or shell changes. */
function downloadName(ending) {
  const stem = parts[0].name.replace(/\.[^.]*$/, "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["video"];
  return `${[...stem.join("_")].slice(0, 50).join("")}.${ending}`;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(element("a"), { href, download: name }).click();
}

function setUpSaving(choice) {
  $("#save-summary").onclick = () => {
    // With the time in it, the browser need not rename it, so the command names the right file.
    const name = downloadName(`${new Date().toTimeString().slice(0, 8).replaceAll(":", "")}.json`);
    download(name, "application/json", `${JSON.stringify(editedSummary(choice), null, 2)}\n`);
    choice.markSaved();
    $("#saved-name").textContent = name;
    $("#render-command").textContent = renderCommand(name);
    $("#copy-command").textContent = "Copy the command";
    $("#then-reload").hidden = !isOnDisk;
    $("#render-dialog").showModal();
  };
  $("#copy-command").onclick = async () => {
    getSelection().selectAllChildren($("#render-command"));
    await navigator.clipboard.writeText($("#render-command").textContent);
    $("#copy-command").textContent = "Copied";
  };

  $("#ask-labels").onclick = () => {
    if (choice.clips.length > 0) $("#labels-dialog").showModal();
    else say("Labels are clips. Add one first.");
  };
  $("#cancel-labels").onclick = () => $("#labels-dialog").close();
  $("#labels-dialog form").onsubmit = () => {
    const text = labelsCsv(choice.clips, $("#user").value.trim());
    download(downloadName("labels.csv"), "text/csv", text);
    choice.markSaved();
  };

  addEventListener("beforeunload", (event) => choice.unsaved && event.preventDefault());
}

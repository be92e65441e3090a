// The shell command that renders a saved summary into this page's folder.

const isOnDisk = location.protocol === "file:";

const shellWord = (text) =>
  /^[\p{L}\p{N}_./-]+$/u.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** The path of an address relative to the page, as a shell word. */
function shellPath(url) {
  const { pathname } = new URL(url, location);
  try {
    return shellWord(decodeURIComponent(pathname));
  } catch {
    // It is not UTF-8.
    return `$'${pathname.replaceAll("'", "%27").replaceAll("%", String.raw`\x`)}'`;
  }
}

/** keyreel must be told of a source that is a URL, or that the player found somewhere else. */
function sourceOptions() {
  const nearby = isOnDisk && parts.some((part) => part.foundAt === 0);
  const words = parts.map(({ remote, path, urls }) =>
    remote ? shellWord(path) : shellPath(urls[nearby ? 0 : 1]),
  );
  const asWritten = parts.every(({ remote, path }, at) => !remote && shellWord(path) === words[at]);
  return asWritten ? [] : words.map((word) => `--source ${word}`);
}

function renderCommand(file) {
  const output = isOnDisk ? [`-o ${shellPath(".")}`] : [];
  return ["keyreel render", shellWord(file), ...output, ...sourceOptions()].join(" ");
}

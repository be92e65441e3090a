// Small helpers for the document. Text from the summary only ever becomes text nodes.

const $ = (selector, root = document) => root.querySelector(selector);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const fromTemplate = (id) => $(id).content.firstElementChild.cloneNode(true);

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Unlike `disabled`, this leaves the focus where it is. */
const setAvailable = (button, available) => button.setAttribute("aria-disabled", !available);

let messageTimer;

/** Shows a message for a moment, and has screen readers say it. */
function say(text) {
  $("#message").textContent = text;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => $("#message").replaceChildren(), 4000);
}

/** Something that tells its listeners when it has changed. */
class Watched {
  #listeners = [];

  /** Calls `listener` now and after each change. */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  changed() {
    for (const listener of this.#listeners) listener();
  }
}

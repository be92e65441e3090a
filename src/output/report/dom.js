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

/** A list element with a row for each item. Rows last as long as their item's `id` does. */
class RowList {
  #rows = new Map();
  #current;

  /** `fallback` takes the focus when the last row goes. */
  constructor(list, makeRow, fallback) {
    Object.assign(this, { list, makeRow, fallback });
  }

  rowOf(item) {
    return this.#rows.get(item?.id);
  }

  /** Items keep their order from call to call. If the focused row goes, the next is focused. */
  show(items) {
    const focused = [...this.list.children].indexOf(document.activeElement?.closest("li"));
    const wanted = new Set(items.map((item) => item.id));
    for (const [id, row] of this.#rows) {
      if (wanted.has(id)) continue;
      this.#rows.delete(id);
      row.remove();
    }
    let next = this.list.firstElementChild;
    for (const item of items) {
      if (this.#rows.has(item.id)) next = next.nextElementSibling;
      else this.#rows.set(item.id, this.list.insertBefore(this.makeRow(item), next));
    }
    if (focused >= 0 && !this.list.contains(document.activeElement)) {
      const heir = this.list.children[focused] ?? this.list.lastElementChild;
      (heir ? $("button", heir) : this.fallback).focus();
    }
  }

  /** Marks an item's row, and scrolls the list to it unless the user is busy there. */
  markCurrent(item) {
    const row = this.rowOf(item);
    if (row === this.#current) return;
    this.#current?.classList.remove("current");
    this.#current = row;
    row?.classList.add("current");
    if (!row || this.list.matches(":hover, :has(:focus-visible)")) return;
    const [inner, outer] = [row.getBoundingClientRect(), this.list.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      this.list.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
    }
  }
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

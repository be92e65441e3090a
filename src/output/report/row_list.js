// A scrolling grid of equal cells, for lists of any length: only those near the view exist.

class RowList {
  /** The `id` of an item whose row exists wherever the list is scrolled: the one last focused. */
  keptId;
  columns = 1;
  #items = [];
  #rows = new Map(); // By id.
  #currentId;
  #pitch = 1; // From one line of cells to the next, in pixels.
  #options;

  /**
   * `make(item)` returns a new row, and `fill(row, item, index)` brings it up to date. Cells are at
   * least `leastWidth` wide and `heightFor(width)` high. `fallback` takes the focus from the last
   * row to go.
   */
  constructor(panel, options) {
    this.#options = options;
    this.list = $("ol", panel);
    this.scroller = this.list.parentElement;
    this.scroller.onscroll = () => this.#render();
    new ResizeObserver(() => requestAnimationFrame(() => this.#render())).observe(this.scroller);
    this.list.addEventListener("focusin", ({ target }) => {
      this.keptId = this.itemOf(target).id;
      this.#render();
    });
  }

  /** How many cells fill the view. */
  get pageSize() {
    return this.columns * Math.max(1, Math.floor(this.scroller.clientHeight / this.#pitch));
  }

  indexOf(node) {
    return node.closest("li").getAttribute("aria-posinset") - 1;
  }

  itemOf(node) {
    return this.#items[this.indexOf(node)];
  }

  /** Items have an `id`, and keep their order from call to call. */
  show(items) {
    const focused = this.list.contains(document.activeElement) && document.activeElement;
    const [index, id] = focused ? [this.indexOf(focused), this.itemOf(focused).id] : [];
    this.#items = items;
    this.#render();
    if (!focused || this.#rows.has(id)) return;
    if (items.length > 0) this.focus(index);
    else this.#options.fallback.focus();
  }

  focus(index) {
    this.keptId = this.#items[clamp(index, 0, this.#items.length - 1)].id;
    this.#render();
    $("button", this.#rows.get(this.keptId)).focus();
  }

  /** Marks the item at `index`, if there is one, and with `follow` scrolls to it. */
  markCurrent(index, follow) {
    if (this.#items[index]?.id === this.#currentId) return;
    this.#currentId = this.#items[index]?.id;
    const { scrollTop, clientHeight } = this.scroller;
    const top = Math.floor(index / this.columns) * this.#pitch;
    if (follow && index >= 0 && (top < scrollTop || top + this.#pitch > scrollTop + clientHeight)) {
      this.scroller.scrollTop = top - Math.floor(this.pageSize / this.columns / 3) * this.#pitch;
    }
    this.#render();
  }

  /** Whether the user is looking through the list. */
  get busy() {
    return this.scroller.matches(":hover, :has(:focus-visible)");
  }

  /** The indices that need a row, rising. The kept one has its neighbours, for Tab to reach. */
  #wanted() {
    const spare = 40;
    const first = Math.floor(this.scroller.scrollTop / this.#pitch) * this.columns - spare;
    const kept = Math.max(0, this.#items.findIndex(({ id }) => id === this.keptId));
    this.keptId = this.#items[kept]?.id;
    const near = Array.from({ length: this.pageSize + 2 * spare }, (_, offset) => first + offset);
    const indices = [...new Set([...near, kept - 1, kept, kept + 1])];
    return indices.filter((index) => this.#items[index]).sort((a, b) => a - b);
  }

  #render() {
    const { make, fill, leastWidth, heightFor, gap } = this.#options;
    const room = this.list.clientWidth + gap;
    this.columns = Math.max(1, Math.floor(room / (leastWidth + gap)));
    const width = room / this.columns - gap;
    this.#pitch = Math.round(heightFor(width)) + gap;
    const lines = Math.ceil(this.#items.length / this.columns);
    this.list.style.height = lines ? `${lines * this.#pitch - gap}px` : "";

    const wanted = this.#wanted();
    const ids = new Set(wanted.map((index) => this.#items[index].id));
    for (const [id, row] of this.#rows) {
      if (ids.has(id)) continue;
      this.#rows.delete(id);
      row.remove();
    }
    let next = this.list.firstElementChild;
    for (const index of wanted) {
      const item = this.#items[index];
      if (this.#rows.has(item.id)) next = next.nextElementSibling;
      else this.#rows.set(item.id, this.list.insertBefore(make(item), next));
      const row = this.#rows.get(item.id);
      Object.assign(row.style, {
        left: `${(index % this.columns) * (width + gap)}px`,
        top: `${Math.floor(index / this.columns) * this.#pitch}px`,
        width: `${width}px`,
        height: `${this.#pitch - gap}px`,
      });
      row.setAttribute("aria-posinset", index + 1);
      row.setAttribute("aria-setsize", this.#items.length);
      row.classList.toggle("current", item.id === this.#currentId);
      fill(row, item, index);
    }
  }
}

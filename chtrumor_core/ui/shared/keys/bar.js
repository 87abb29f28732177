// The browser's half of the key bar: the cursor and the selection.

const UNDO_DEPTH = 200;
// A key pressed this soon after the list moved under the cursor was meant for what was there before.
const REACTION_MS = 400;
const TYPING = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=listbox]";
const COVERS = "[role=dialog], [data-testid=stPopoverBody]";

export default (component) => mount(KeyBar, component);

class KeyBar {
  constructor(parent, { name }) {
    this.name = name;
    // The cursor is an item's id, or null past the last one. Until it is `placed`, it stays at the top.
    this.state = { done: [], cursor: undefined, placed: false, ...restore(name) };
    this.listening = new AbortController();
    this.outbox = new Outbox(`${name}-outbox`, this.listening.signal);
    this.outbox.commands = this.outbox.commands.filter(({ value }) => value !== TURN);
    Object.assign(this, { items: new Map(), ids: [], picked: new Set(), shiftedAt: 0 });
    // While the keys steer, the window follows the cursor.
    this.steering = this.state.placed;
    this.root = parent.appendChild(element("div", { className: "bar", role: "toolbar", ariaLabel: "Keys" }));
    this.caption = this.root.appendChild(element("div", { className: "caption", hidden: true }));
    this.buttons = this.root.appendChild(element("div", { className: "buttons" }));
    this.notice = this.root.appendChild(element("div", { className: "notice", role: "status" }));

    const options = { capture: true, signal: this.listening.signal };
    document.addEventListener("keydown", (event) => this.onKey(event), options);
    document.addEventListener("click", (event) => this.onClick(event), options);
    for (const gesture of ["wheel", "touchmove", "pointerdown", "popstate"]) {
      window.addEventListener(gesture, () => (this.steering = false), options);
    }
    this.timer = setInterval(() => this.outbox.send(this.setStateValue), TICK_MS);
    // Streamlit redraws an item whenever it likes, without our attributes.
    this.observer = new MutationObserver(() => {
      cancelAnimationFrame(this.frame);
      this.frame = requestAnimationFrame(() => this.paint());
    });
    this.observer.observe(document.body, { childList: true, subtree: true });
  }

  remove() {
    this.listening.abort();
    this.observer.disconnect();
    clearInterval(this.timer);
    cancelAnimationFrame(this.frame);
    this.root.remove();
  }

  update(data, setStateValue) {
    const { state, ids: before } = this;
    Object.assign(this, { data, setStateValue, items: new Map(data.items.map((item) => [item.id, item])) });
    this.ids = [...this.items.keys()];
    this.onPage = this.ids.filter((id) => this.items.get(id).page === data.page);
    if (this.outbox.acknowledge(data) || data.failed) this.message = data.message;
    if (state.list !== data.list) {
      this.picked.clear();
      // Or the next keys would be typed into the picker.
      if (document.activeElement?.closest(".st-key-stream-picker")) document.activeElement.blur();
    }
    if (!this.outbox.commands.some(({ value }) => value === TURN)) this.settleCursor(before);
    if (data.returning && data.returning.visit !== state.visit) this.resume(data.returning);
    this.picked = new Set(this.onPage.filter((id) => this.picked.has(id)));
    this.drawButtons();
    this.changed();
  }

  // Previous and Next may have led to another card than the one that was opened from here.
  resume({ item, visit }) {
    this.state.visit = visit;
    if (this.onPage.includes(item)) this.goTo(item);
  }

  // Brings the cursor onto the page on screen.
  settleCursor(before) {
    const { state, data, onPage } = this;
    const { cursor } = state;
    const isSameList = state.list === data.list;
    const isSamePage = isSameList && state.page === data.page;
    Object.assign(state, { list: data.list, page: data.page });
    this.wantedPage = data.page;
    // A late answer can bring back a page that the keys have left. Then the page gives way, not the cursor.
    if (isSameList && this.steering && before.length && this.items.has(cursor)) return this.goTo(cursor);
    if (!isSameList || !(isSamePage || onPage.includes(cursor))) state.placed = this.steering = false;
    if (!state.placed) {
      state.cursor = onPage[0];
    } else if (cursor === null ? onPage.at(-1) !== this.ids.at(-1) : !onPage.includes(cursor)) {
      state.cursor = before.slice(before.indexOf(cursor)).find((id) => onPage.includes(id)) ?? onPage[0];
    }
    if (isSamePage && before.length && state.cursor !== cursor) this.shiftedAt = Date.now();
  }

  actions() {
    return [
      { key: "j", label: "Down", repeats: true, run: () => this.move(1) },
      { key: "k", label: "Up", repeats: true, run: () => this.move(-1) },
      ...this.data.keys.map((key) => ({ ...key, run: () => this.decide(key.value, this.targets()) })),
      { key: "u", label: "Undo", run: () => this.undo() },
      { key: "x", label: "Select", run: () => this.current().forEach((id) => this.toggle(id)) },
      { key: "a", label: "Select all", run: () => this.pickAll() },
      { key: "o", label: "Open", run: () => ([this.opening] = this.current()) },
    ];
  }

  onKey(event) {
    const target = event.composedPath()[0];
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
    if ([...document.querySelectorAll(COVERS)].some((cover) => cover.getClientRects().length)) return;
    if (target.closest?.(TYPING)) {
      if (event.key === "Escape") target.blur();
      return;
    }
    if (event.key === "Escape") this.picked.clear();
    const action = this.actions().find(({ key }) => key === event.key.toLowerCase());
    if (!action) this.steering = false;
    if (action && (action.repeats || !event.repeat)) {
      event.preventDefault();
      action.run();
    }
    this.changed();
  }

  onClick({ target }) {
    const id = this.itemAround(target);
    if (!id) return;
    Object.assign(this.state, { cursor: id, placed: true });
    const key = this.data.keys.find(({ key }) => key === target.dataset.key);
    if (key) this.decide(key.value, [id]);
    if (target.matches(".pick")) this.toggle(id);
    this.changed();
  }

  // An item's Streamlit controls lie beside its element, in a container that holds no other item.
  itemAround(target) {
    const shown = target.closest?.(":has([data-item])")?.querySelectorAll("[data-item]");
    const id = (target.closest?.("[data-item]") ?? (shown?.length === 1 ? shown[0] : null))?.dataset.item;
    return this.items.has(id) ? id : null;
  }

  targets() {
    if (this.picked.size) return this.ids.filter((id) => this.picked.has(id));
    if (Date.now() - this.shiftedAt > REACTION_MS) return this.current();
    this.message = "The list moved just then, so that key did nothing.";
    return [];
  }

  decide(value, items) {
    if (!items.length) return;
    this.state.done = [...this.state.done, { id: this.outbox.post(value, items), items }].slice(-UNDO_DEPTH);
    for (const id of items) this.picked.delete(id);
    this.goTo(this.ids[this.ids.indexOf(items.at(-1)) + 1] ?? null);
  }

  undo() {
    const last = this.state.done.pop();
    if (!last) return void (this.message = "Nothing to undo.");
    this.outbox.post(null, last.items, last.id);
    if (this.items.has(last.items[0])) this.goTo(last.items[0]);
  }

  // Never an item that the user can't see: after scrolling away, a key only brings the cursor along.
  current() {
    const { cursor } = this.state;
    if (!this.items.has(cursor)) return [];
    if (this.steering || !this.elementOf(cursor) || this.isInView(cursor)) return [cursor];
    this.goTo(this.onPage.find((id) => this.isInView(id)) ?? cursor);
    return [];
  }

  move(step) {
    if (this.state.cursor === null) return this.goTo(step < 0 ? this.ids.at(-1) : null);
    for (const id of this.current()) this.goTo(this.ids[this.ids.indexOf(id) + step] ?? id);
  }

  goTo(id) {
    Object.assign(this.state, { cursor: id, placed: true });
    this.steering = true;
    const page = this.items.get(id)?.page;
    if (page && page !== this.wantedPage) this.outbox.post(TURN, [String((this.wantedPage = page))]);
  }

  toggle(id) {
    if (!this.picked.delete(id)) this.picked.add(id);
  }

  pickAll() {
    this.picked = new Set(this.picked.size === this.onPage.length ? [] : this.onPage);
  }

  // Leaving the page would hold up whatever is not saved yet.
  openOnceSaved() {
    if (!this.opening || this.outbox.commands.length) return;
    let around = this.opening === this.state.cursor ? this.elementOf(this.opening) : null;
    this.opening = null;
    while (around && !around.querySelector(this.data.opens)) around = around.parentElement;
    if (around?.querySelectorAll("[data-item]").length === 1) around.querySelector(this.data.opens).click();
  }

  elementOf(id) {
    return id ? document.querySelector(`[data-item="${CSS.escape(id)}"]`) : null;
  }

  isInView(id) {
    const shown = this.elementOf(id);
    if (!shown) return false;
    const { top, bottom } = shown.getBoundingClientRect();
    // Its scroll margins say how much of the window the page's header and this bar cover.
    const { scrollMarginTop, scrollMarginBottom } = getComputedStyle(shown);
    return bottom > parseFloat(scrollMarginTop) && top < innerHeight - parseFloat(scrollMarginBottom);
  }

  changed() {
    keep(this.name, this.state);
    this.outbox.send(this.setStateValue);
    this.paint();
    const waiting = this.outbox.commands.length;
    const failed = this.data.failed && this.message === this.data.message;
    const parts = this.picked.size
      ? [`${this.picked.size} selected`]
      : [waiting && !failed ? "Saving…" : this.message, this.state.cursor === null && "End of the list."];
    this.notice.textContent = parts.filter(Boolean).join(" ");
    this.notice.classList.toggle("failed", failed);
    this.root.dataset.waiting = waiting;
    this.root.hidden = !this.ids.length && !waiting && !this.state.done.length;
    this.openOnceSaved();
  }

  drawButtons() {
    if (this.buttons.childElementCount) return;
    for (const { key, label, run, value } of this.actions()) {
      const button = element("button", { ariaLabel: label, ariaKeyShortcuts: key, className: value ? "main" : "" });
      button.append(element("kbd", { textContent: key.toUpperCase() }), label);
      button.onclick = () => (run(), this.changed());
      this.buttons.append(button);
    }
  }

  paint() {
    if (!this.data) return;
    const values = new Map(this.data.items.map(({ id, value }) => [id, value]));
    const unsaved = new Set();
    for (const { value, items } of this.outbox.commands.filter(({ value }) => value !== TURN)) {
      for (const id of items) {
        unsaved.add(id);
        if (value !== null && values.has(id)) values.set(id, value);
      }
    }
    for (const shown of document.querySelectorAll("[data-item]")) {
      const id = shown.dataset.item;
      if (!values.has(id)) continue;
      shown.dataset.value = values.get(id);
      shown.toggleAttribute("data-current", id === this.state.cursor);
      shown.toggleAttribute("data-unsaved", unsaved.has(id));
      const [mark, pick] = [".mark", ".pick"].map((part) => shown.querySelector(part));
      const word = this.data.words[values.get(id)] ?? "";
      if (mark && mark.textContent !== word) mark.textContent = word;
      if (pick) pick.checked = this.picked.has(id);
    }
    this.revealCursor();
  }

  revealCursor() {
    const { cursor, placed } = this.state;
    const shown = this.elementOf(cursor);
    if (this.steering) shown?.scrollIntoView({ block: "nearest", behavior: "instant" });
    this.caption.hidden = Boolean(shown) || !placed || !this.items.has(cursor);
    this.caption.textContent = this.caption.hidden ? "" : this.items.get(cursor).caption;
  }
}

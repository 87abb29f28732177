// The browser's half of the deck. A key answers the card on screen and draws the next before it returns.

const POLL_MS = 3000;
const SKIP = "skip:";
const TYPING = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=listbox]";
const LAYOUT = `
  <div class="deck-head"><b class="prompt"></b><span class="quiet small"><span class="who"></span><span class="count"></span></span></div>
  <div class="bar" role="progressbar" aria-label="Progress" aria-valuemin="0"><i></i></div>
  <div class="face" tabindex="-1"></div>
  <div class="answers"></div>
  <div class="deck-foot"><div class="tools"></div><div class="status quiet small" role="status"></div></div>
  <form class="commenting" hidden>
    <input aria-label="Comment" autocomplete="off" placeholder="Your comment">
    <button><kbd>Enter</kbd>Save</button>
    <button type="reset"><kbd>Esc</kbd>Cancel</button>
  </form>`;

export default (component) => mount(Deck, component);

class Deck {
  constructor(parent) {
    this.root = parent.appendChild(element("div", { className: "deck", innerHTML: LAYOUT }));
    this.part = (selector) => this.root.querySelector(selector);

    this.listening = new AbortController();
    this.outbox = new Outbox("annotation-outbox", this.listening.signal, () => this.request());
    const options = { signal: this.listening.signal, capture: true };
    window.addEventListener("keydown", (event) => this.onKey(event), options);
    window.addEventListener("click", (event) => this.holdNavigation(event), options);
    window.addEventListener("pagehide", () => this.saveComment(), options);
    this.part("form").onsubmit = (event) => (event.preventDefault(), this.saveComment(), this.changed());
    this.part("form").onreset = () => this.closeComment();
    this.timer = setInterval(() => this.changed(), TICK_MS);
  }

  remove() {
    this.listening.abort();
    clearInterval(this.timer);
    this.root.remove();
  }

  get card() {
    return this.cards[this.at];
  }

  update(data, setStateValue) {
    const isNewView = data.view !== this.data?.view;
    if (data.refused > this.data?.refused) this.last = "";
    Object.assign(this, { data, setStateValue });
    this.outbox.acknowledge(data);
    if (isNewView) this.start(false);
    if (data.dealt && data.dealt.id === this.wanted) this.take(data.dealt);
    this.changed();
  }

  start(onlySkipped) {
    if (this.cards) this.saveComment();
    // `before` is the first deal, whose counts hold nothing that was done with these cards.
    Object.assign(this, { onlySkipped, cards: [], at: 0, undoing: [], before: null, latest: null, wanted: uniqueId(), last: "" });
    this.outbox.answered();
    this.part(".prompt").textContent = this.data.prompt;
    this.part(".who").textContent = `Saving as ${this.data.annotator}`;
    this.part("input").maxLength = this.data.longestComment;
    this.drawButtons();
    // A picker that kept the focus would swallow the keys.
    if (!document.activeElement?.closest("[role=dialog]")) this.part(".face").focus({ preventScroll: true });
  }

  request() {
    const { latest } = this;
    const runsLow = this.cards.length - this.at < this.data.reserve;
    const mayHaveGrown = latest?.waiting && Date.now() - this.dealtAt > POLL_MS;
    if (runsLow && (latest?.beyond || mayHaveGrown)) this.wanted ??= uniqueId();
    if (!this.wanted) return null;
    const held = this.cards.map(({ id }) => id);
    return { wants: { id: this.wanted, view: this.data.view, skipped: this.onlySkipped, held } };
  }

  take(dealt) {
    this.cards.push(...dealt.cards.map((card) => ({ ...card, comments: [] })));
    Object.assign(this, { before: this.before ?? dealt, latest: dealt, dealtAt: Date.now(), wanted: null });
    this.outbox.answered();
  }

  actions() {
    return [
      ...this.data.answers.map((answer) => ({ ...answer, run: () => this.decide(answer) })),
      { key: "s", label: "Skip", run: () => this.decide({ value: SKIP, label: "Skipped" }) },
      { key: "f", label: "Flag", run: () => this.flag() },
      { key: "c", label: "Add comment", run: () => this.openComment() },
      { key: "u", label: "Undo", run: () => this.undo() },
    ];
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
    if (event.target.closest?.(TYPING)) {
      if (event.key !== "Escape") return;
      if (event.target === this.part("input")) this.closeComment();
      else event.target.blur();
      return;
    }
    // On some layouts the digits need Shift, so their place on the keyboard counts too.
    const pressed = /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
    const action = this.actions().find(({ key }) => key === pressed);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) action.run();
    this.changed();
  }

  // Another page would stop the sending, so a link waits for the last answers unless they are stuck.
  holdNavigation(event) {
    const link = event.target.closest?.("a[href]:not([target=_blank])");
    if (!link || !this.isSaving()) return;
    event.preventDefault();
    event.stopPropagation();
    this.leavingBy = link;
  }

  isSaving() {
    return this.outbox.commands.length > 0 && !this.data.failed && !this.outbox.overdue;
  }

  decide({ value, label }) {
    const { card } = this;
    if (!card) return;
    this.saveComment();
    const action = this.outbox.post(value, [card.ticket]);
    card.outcome = value;
    this.last = `${label}: ${card.text}`;
    this.at += 1;
    this.undoing.push(() => {
      this.at -= 1;
      this.outbox.post(null, [], action);
      this.last = "Undone.";
    });
  }

  // Takes back the latest answer, skip or flag.
  undo() {
    this.saveComment();
    this.undoing.pop()?.();
  }

  flag() {
    const { card } = this;
    if (!card) return;
    const toggle = () => {
      card.flagged = !card.flagged;
      this.outbox.post(card.flagged ? "flag:" : "unflag:", [card.ticket]);
      this.last = card.flagged ? "Flagged for an editor." : "Flag lifted.";
    };
    toggle();
    this.undoing.push(toggle);
  }

  openComment() {
    if (!this.card) return;
    this.part("form").hidden = false;
    this.part("input").focus();
  }

  // Also before the card changes, so that a comment is neither lost nor left for the next post.
  saveComment() {
    const text = this.part("input").value.trim();
    if (text && this.card) {
      this.outbox.post(`comment:${text}`, [this.card.ticket]);
      this.card.comments.push(text);
      this.last = "Comment added.";
      this.undoing.push(() => (this.last = "A comment can't be undone. Undo again to take back the step before it."));
    }
    this.closeComment();
  }

  closeComment() {
    if (this.part("form").hidden) return;
    this.part("input").value = "";
    this.part("form").hidden = true;
    this.part(".face").focus({ preventScroll: true });
  }

  changed() {
    this.outbox.send(this.setStateValue);
    this.drawFace();
    this.drawProgress();
    this.drawStatus();
    if (this.leavingBy && !this.isSaving()) {
      const link = this.leavingBy;
      this.leavingBy = null;
      link.click();
    }
  }

  tally() {
    const outcomes = this.cards.slice(0, this.at).map(({ outcome }) => outcome);
    const skips = outcomes.filter((value) => value === SKIP).length;
    return {
      answered: (this.before?.answered ?? 0) + outcomes.length - skips,
      skipped: (this.before?.skipped ?? 0) + skips,
      left: this.cards.length - this.at + (this.latest?.beyond ?? 0),
    };
  }

  drawButtons() {
    const buttons = this.actions().map(({ key, label, run }) => {
      const button = element("button", { type: "button", ariaLabel: label, ariaKeyShortcuts: key });
      button.append(element("kbd", { textContent: key.toUpperCase() }), label);
      button.onclick = () => (run(), this.changed());
      return button;
    });
    this.part(".answers").replaceChildren(...buttons.splice(0, this.data.answers.length));
    this.part(".tools").replaceChildren(...buttons);
  }

  drawFace() {
    const { card } = this;
    for (const button of this.root.querySelectorAll(".answers button, .tools button")) {
      button.disabled = button.ariaKeyShortcuts === "u" ? !this.undoing.length : !card;
      if (button.ariaKeyShortcuts === "f") button.ariaPressed = String(Boolean(card?.flagged));
    }
    // Drawing again would lose a text selection or the scroll position.
    const state = card ? [card.ticket, card.comments] : [this.ending(), this.tally().skipped];
    const drawn = JSON.stringify([this.data.view, state]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const face = this.part(".face");
    face.dataset.post = card?.id ?? "";
    face.innerHTML = card?.html ?? ""; // escaped by the server's markup module
    face.scrollTop = 0;
    // On a small screen, the source and the parent would push the post that is asked about out of view.
    const [box, asked] = [face, face.querySelector(".asked")].map((one) => one?.getBoundingClientRect());
    if (asked) face.scrollTop = Math.min(asked.top - box.top, asked.bottom - box.bottom + 8);
    if (!card) return this.drawEnding(face);
    for (const text of card.comments) {
      const comment = face.querySelector(".comments").appendChild(element("div", { className: "post-text comment" }));
      comment.append(element("b", { textContent: "You: " }), text);
    }
  }

  ending() {
    if (!this.latest || this.latest.beyond) return "Loading…";
    if (!this.latest.waiting) return this.data.whenEmpty;
    return `The model has still to reach ${this.latest.waiting.toLocaleString("en")} of the posts. The Random queue needs no model.`;
  }

  drawEnding(face) {
    const ending = face.appendChild(element("div", { className: "ending" }));
    ending.append(element("p", { textContent: this.ending() }));
    if (!this.latest || this.latest.beyond) return;
    const { skipped } = this.tally();
    if (skipped) {
      const again = element("button", { textContent: `Go through the ${skipped.toLocaleString("en")} that you skipped` });
      again.onclick = () => (this.start(true), this.changed());
      ending.append(again);
    }
    ending.append(element("p", { className: "quiet small", textContent: "You can pick another queue or question above." }));
  }

  drawProgress() {
    const { answered, skipped, left } = this.tally();
    const counts = [[answered, "answered"], [left, this.latest?.isComplete === false ? "or more to go" : "to go"]];
    if (skipped) counts.splice(1, 0, [skipped, "skipped"]);
    if (this.latest?.waiting) counts.push([this.latest.waiting, "waiting for the model"]);
    const words = counts.map(([count, word]) => `${count.toLocaleString("en")} ${word}`).join(" · ");
    setText(this.part(".count"), this.latest ? words : "");
    const total = answered + skipped + left;
    Object.assign(this.part(".bar"), { ariaValueNow: answered, ariaValueMax: total });
    this.part(".bar i").style.width = `${total && (100 * answered) / total}%`;
  }

  drawStatus() {
    const waiting = this.outbox.commands.length;
    const isStuck = waiting > 0 && !this.isSaving();
    const cause = this.data.failed ? this.data.message : "Not saved yet. The server has not answered.";
    const stuck = `${cause} Keep this tab open: it holds ${waiting} of your changes, and keeps trying.`;
    setText(this.part(".status"), isStuck ? stuck : `${waiting ? "Saving… " : this.last ? "✓ Saved. " : ""}${this.last}`);
    this.part(".status").classList.toggle("failed", isStuck);
    this.root.dataset.waiting = waiting;
  }
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

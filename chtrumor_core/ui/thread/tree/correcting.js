// Carries the tree's "stance-chosen" events to the server, and answers with "stances-saved".

export default (component) => mount(Courier, component);

class Courier {
  constructor(parent) {
    this.notice = parent.appendChild(document.createElement("div"));
    Object.assign(this.notice, { className: "message error unsaved", role: "alert", hidden: true });
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.outbox = new Outbox("stance-outbox", signal);
    window.addEventListener("stance-chosen", (event) => this.take(event), { signal });
    this.timer = setInterval(() => this.send(), TICK_MS);
  }

  remove() {
    this.listening.abort();
    clearInterval(this.timer);
    this.notice.remove();
  }

  update(data, setStateValue) {
    Object.assign(this, { data, setStateValue });
    this.outbox.acknowledge(data);
    this.report();
  }

  take({ detail: { id, value, read } }) {
    this.outbox.post(value, [JSON.stringify([id, read ?? null, read ? this.data.model : null])]);
    this.report();
  }

  report() {
    const waiting = this.outbox.commands.map(({ value, items }) => [JSON.parse(items[0])[0], value]);
    window.dispatchEvent(new CustomEvent("stances-saved", { detail: { labels: this.data.labels, waiting } }));
    this.send();
  }

  send() {
    this.outbox.send(this.setStateValue);
    const stuck = "Not saved yet. The server has not answered. Keep this tab open: it keeps trying.";
    const words = this.data.failed ? this.data.message : this.outbox.overdue ? stuck : "";
    if (this.notice.textContent !== words) Object.assign(this.notice, { textContent: words, hidden: !words });
  }
}

// Carries the tree's "stance-chosen" events to the server, and answers with "stances-saved".

const TICK_MS = 500;
const couriers = new WeakMap();

export default function ({ data, parentElement, setStateValue }) {
  if (!couriers.has(parentElement)) couriers.set(parentElement, new Courier(parentElement));
  const courier = couriers.get(parentElement);
  Object.assign(courier, { data, setStateValue });
  courier.outbox.acknowledge(data.acknowledged);
  courier.report();
  return () => {
    courier.remove();
    couriers.delete(parentElement);
  };
}

class Courier {
  constructor(parent) {
    this.outbox = new Outbox("stance-outbox", () => null);
    this.notice = parent.appendChild(document.createElement("div"));
    Object.assign(this.notice, { className: "message error unsaved", role: "alert", hidden: true });
    this.listening = new AbortController();
    const options = { signal: this.listening.signal };
    window.addEventListener("stance-chosen", (event) => this.take(event), options);
    window.addEventListener("beforeunload", (event) => this.outbox.commands.length && event.preventDefault(), options);
    this.timer = setInterval(() => this.send(), TICK_MS);
  }

  remove() {
    this.listening.abort();
    clearInterval(this.timer);
    this.notice.remove();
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
    const words = this.data.failure || (this.outbox.overdue ? stuck : "");
    if (this.notice.textContent !== words) Object.assign(this.notice, { textContent: words, hidden: !words });
  }
}

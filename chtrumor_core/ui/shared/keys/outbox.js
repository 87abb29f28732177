// Commands on their way to the server. Each is sent until it is acknowledged, and outlives a reload.

const RESEND_MS = 1500;
const TURN = "turn"; // the one command that saves nothing
const OVERDUE_MS = 5000;
const TICK_MS = 500; // how often its owner should call `send`

class Outbox {
  // `signal` ends its warning against leaving. `alongside` gives whatever else should go with each sending.
  constructor(name, signal, alongside = () => null) {
    Object.assign(this, { name, alongside, commands: [], sentAt: 0, answeredAt: Date.now() });
    this.commands = restore(name) ?? [];
    window.addEventListener("beforeunload", (event) => this.commands.length && event.preventDefault(), { signal });
  }

  get overdue() {
    return this.commands.length > 0 && Date.now() - this.answeredAt > OVERDUE_MS;
  }

  post(value, items, undoes = null) {
    if (!this.commands.length) this.answeredAt = Date.now();
    const id = uniqueId();
    this.commands.push({ id, value, items, undoes, by: this.annotator });
    keep(this.name, this.commands);
    if (!this.annotator && value !== TURN) window.dispatchEvent(new Event("name-needed"));
    return id;
  }

  // Takes the server's receipts, and says whether they answer anything.
  acknowledge({ acknowledged, annotator }) {
    this.annotator = annotator;
    const left = this.commands.filter(({ id }) => !acknowledged.includes(id));
    if (left.length === this.commands.length) return false;
    this.commands = left;
    keep(this.name, left);
    this.answered();
    return true;
  }

  answered() {
    this.answeredAt = Date.now();
    this.sentAt = 0;
  }

  // One sending at a time: keys that come meanwhile travel together in the next.
  send(setStateValue) {
    if (Date.now() - this.sentAt < RESEND_MS) return;
    const more = this.alongside();
    if (!this.commands.length && !more) return;
    this.sentAt = Date.now();
    // Streamlit ignores a value that equals the last one.
    setStateValue("outbox", { commands: [...this.commands], attempt: uniqueId(), ...more });
  }
}

function keep(name, value) {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Without storage, it lasts as long as the page.
  }
}

function restore(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return null;
  }
}

function uniqueId() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}

// Asks for a name when an outbox holds a change without one, or when the server has refused one.

const FORM = `
  <form>
    <label for="first-name">What is your name?</label>
    <p class="quiet">Your colleagues see it beside your decisions and labels. This browser remembers it.</p>
    <input id="first-name" autocomplete="name" required pattern=".*\\S.*">
    <div><button type="button">Not now</button><button>Save the name</button></div>
  </form>`;

export default (component) => mount(NamePrompt, component);

class NamePrompt {
  constructor(_, { longest }) {
    this.dialog = element("dialog", { className: "name-prompt", role: "dialog", ariaLabel: "Your name", innerHTML: FORM });
    this.dialog.dataset.reactAriaTopLayer = "true"; // or one of Streamlit's own dialogs would disable it
    document.querySelector(".stApp").append(this.dialog);
    const field = Object.assign(this.dialog.querySelector("input"), { maxLength: longest });
    this.dialog.querySelector("[type=button]").onclick = () => this.dialog.close();
    this.dialog.onsubmit = (event) => {
      event.preventDefault();
      this.isAnswered = true;
      this.setStateValue("name", field.value);
    };

    this.listening = new AbortController();
    const options = { signal: this.listening.signal, capture: true };
    window.addEventListener("name-needed", () => this.open(null), options);
    for (const kind of ["click", "keydown"]) window.addEventListener(kind, (event) => this.remember(event), options);
    this.seen = new WeakSet();
    this.observer = new MutationObserver(() => this.openForRefusals());
    this.observer.observe(document.body, { childList: true, subtree: true });
    this.openForRefusals();
  }

  update(_, setStateValue) {
    this.setStateValue = setStateValue;
  }

  // The server removes the prompt once it knows the name. Then the refused click is made again.
  remove() {
    this.listening.abort();
    this.observer.disconnect();
    this.dialog.close();
    this.dialog.remove();
    if (this.isAnswered && this.refused) clickWhenIdle(this.refused);
  }

  remember({ type, target }) {
    if (!this.dialog.open) this.clicked = type === "click" ? target.closest?.("[data-testid=stElementContainer] button") : null;
  }

  openForRefusals() {
    for (const refusal of document.querySelectorAll(".needs-name")) {
      if (!this.seen.has(refusal)) this.open(this.clicked);
      this.seen.add(refusal);
    }
  }

  open(refused) {
    if (this.dialog.open) return;
    this.refused = refused;
    this.dialog.showModal();
  }
}

function clickWhenIdle(button) {
  if (document.querySelector("[data-test-script-state=notRunning]")) onPage(button)?.click();
  else setTimeout(() => clickWhenIdle(button), 100);
}

// A rerun may have replaced the button. The new one has the same key.
function onPage(button) {
  if (button.isConnected) return button;
  const classes = button.closest("[data-testid=stElementContainer]")?.classList ?? [];
  const key = [...classes].find((name) => name.startsWith("st-key-"));
  return key && document.querySelector(`.${key} button`);
}

// The browser's half of the check's form.
//
// Whatever differs from the saved check is a draft in localStorage, until the server has saved it. A draft holds
// its `value`, the saved values that its editor has `seen`, and the command that it was last `sent` in.

const LABELS = {
  status: "Status",
  owner: "Owner",
  harm: "Harm",
  statement: "The claim, in our words",
  verdict: "Our verdict",
  published_url: "Link to our published check",
};
const NOTE = "note";

export default (component) => mount(CheckForm, component);

class CheckForm {
  constructor(parent) {
    this.listening = new AbortController();
    const { signal } = this.listening;
    this.outbox = new Outbox("check-outbox", signal);
    this.root = parent.appendChild(element("div", { className: "check-form" }));
    this.timer = setInterval(() => this.outbox.send(this.setStateValue), TICK_MS);
    window.addEventListener("pagehide", () => this.commitAll(), { signal });
  }

  remove() {
    this.commitAll();
    this.isRemoved = true;
    this.listening.abort();
    clearInterval(this.timer);
    this.root.remove();
  }

  update(data, setStateValue) {
    const isAnotherCheck = !this.data || this.form?.subject !== data.form?.subject;
    if (isAnotherCheck) this.commitAll();
    Object.assign(this, { data, form: data.form, setStateValue });
    if (isAnotherCheck) this.build();
    const answered = this.outbox.commands.filter(({ id }) => data.acknowledged.includes(id));
    this.outbox.acknowledge(data);
    for (const command of answered) this.settle(command, data.outcomes[command.id]);
    this.outbox.send(setStateValue);
    this.paint();
  }

  draft(field, subject = this.form.subject) {
    return JSON.parse(localStorage.getItem(`check ${this.data.login} ${subject} ${field}`));
  }

  setDraft(field, draft, subject = this.form.subject) {
    const key = `check ${this.data.login} ${subject} ${field}`;
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  }

  isWaiting(draft) {
    return this.outbox.commands.some(({ id }) => id === draft?.sent);
  }

  // A command without an outcome was saved.
  settle({ id, items: [subject, field] }, outcome) {
    const draft = this.draft(field, subject);
    if (draft?.sent === id) this.setDraft(field, outcome && { ...draft, ...outcome }, subject);
    // Its editor has typed on since, and the server may have tidied what it saved.
    else if (draft?.seen && !outcome && subject === this.form?.subject) {
      this.setDraft(field, { ...draft, seen: [...draft.seen, this.form.values[field]] });
    }
    if (outcome && subject !== this.form?.subject) {
      const link = element("a", { href: `${subject.split("=")[0]}?${subject}` }, "Open it");
      this.elsewhere.replaceChildren("Your last change to a check is not saved yet. ", link);
      this.elsewhere.hidden = false;
    }
  }

  edit(field, value) {
    if (this.isRemoved) return;
    this.setDraft(field, { value, seen: this.draft(field)?.seen ?? [this.form.values[field]] });
  }

  commit(field) {
    const draft = !this.isRemoved && this.draft(field);
    if (!draft || draft.sent) return;
    const isBusy = this.outbox.commands.some(({ items }) => items[0] === this.form.subject && items[1] === field);
    if (draft.value === this.form.values[field] && !isBusy) return this.setDraft(field, null);
    const sent = this.outbox.post(draft.value, [this.form.subject, field, ...draft.seen]);
    this.setDraft(field, { value: draft.value, seen: [...draft.seen, draft.value], sent });
  }

  commitAll() {
    if (this.form && !this.form.locked) Object.keys(LABELS).forEach((field) => this.commit(field));
  }

  save(field) {
    if (this.isRemoved) return;
    this.commit(field);
    this.outbox.send(this.setStateValue);
    this.paint();
  }

  choose(field, value) {
    this.edit(field, value);
    this.save(field);
  }

  addNote() {
    const draft = this.draft(NOTE) ?? { value: "", links: "" };
    if (this.isWaiting(draft)) return;
    const sent = this.outbox.post(draft.value, [this.form.subject, NOTE, draft.links]);
    this.setDraft(NOTE, { value: draft.value, links: draft.links, sent });
    this.outbox.send(this.setStateValue);
    this.paint();
  }

  build() {
    this.elsewhere = element("div", { className: "message warning", role: "status", hidden: true });
    this.root.replaceChildren(this.elsewhere);
    if (!this.form) return;
    Object.assign(this, { controls: {}, remarks: {}, drawn: new Map() });
    this.saving = element("span", { className: "quiet small", role: "status" });
    this.people = element("datalist", { id: "check-people" });
    this.suggestion = element("div", { className: "row" });
    this.nextStep = element("div", { className: "quiet small" });
    const check = element(
      "section",
      { ariaLabel: "Our check" },
      element("header", {}, element("h3", {}, "Our check"), this.saving),
      this.field("status"),
      element("div", { className: "row wraps" }, this.field("owner", "input", "Choose or type a name"), this.field("harm")),
      this.field("statement", "textarea", "One sentence that can be true or false"),
      this.suggestion,
      this.field("verdict"),
      this.field("published_url", "input", "https://"),
      this.nextStep,
      this.people,
    );
    this.controls.owner.setAttribute("list", this.people.id);
    this.controls.harm.title = "Your judgement of the harm that it could do. No model sets it.";
    this.root.append(check, this.noteForm());
  }

  // Without a `tag`, the field is a row of buttons.
  field(name, tag, placeholder) {
    const id = `check-${name}`;
    const control = tag
      ? element(tag, { id, placeholder, autocomplete: "off" })
      : element("div", { id, className: "choices", role: "group", ariaLabel: LABELS[name] });
    if (tag) {
      // What typing hides must go at once. If it went on blur, the form would shift under the click that ends the edit.
      control.oninput = () => {
        this.edit(name, control.value);
        this.paint();
      };
      control.onblur = control.onchange = () => this.save(name);
      control.onkeydown = (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        this.save(name);
      };
    }
    this.controls[name] = control;
    this.remarks[name] = element("div", {});
    const label = element(tag ? "label" : "span", { htmlFor: id, className: "small" }, LABELS[name]);
    return element("div", { className: `field for-${name}` }, label, control, this.remarks[name]);
  }

  noteForm() {
    this.notes = element("div", {});
    this.noteText = element("textarea", { placeholder: "What did you find?", ariaLabel: "Note" });
    this.noteLinks = element("input", { placeholder: "Links to sources", ariaLabel: "Sources" });
    this.noteText.oninput = this.noteLinks.oninput = () => {
      const [value, links] = [this.noteText.value, this.noteLinks.value];
      this.setDraft(NOTE, value || links ? { value, links } : null);
    };
    this.noteLinks.onkeydown = ({ key }) => key === "Enter" && this.addNote();
    this.remarks[NOTE] = element("div", {});
    return element(
      "section",
      { ariaLabel: "Notes" },
      element("h3", {}, "Notes"),
      this.notes,
      this.noteText,
      element("div", { className: "row" }, this.noteLinks, button("Add note", () => this.addNote())),
      this.remarks[NOTE],
    );
  }

  // Redraws a part only when its data has changed, so that a poll can't take a button from under a click.
  redraw(part, data, children) {
    const key = JSON.stringify(data);
    if (this.drawn.get(part) === key) return;
    this.drawn.set(part, key);
    part.replaceChildren(...children());
  }

  paint() {
    const { form, outbox, data } = this;
    this.root.dataset.waiting = outbox.commands.length;
    if (!form) return;
    this.saving.textContent = outbox.commands.length ? (data.failed ? data.message : "Saving…") : "";
    for (const field of Object.keys(LABELS)) this.paintField(field);
    this.redraw(this.people, form.people, () => form.people.map((value) => element("option", { value })));
    const offered = !form.locked && !this.controls.statement.value && form.suggestion;
    this.redraw(this.suggestion, offered, () =>
      offered
        ? [
            element("span", { className: "quiet small" }, `From the post: “${offered}”`),
            button("Use as a draft", () => this.choose("statement", offered)),
          ]
        : [],
    );
    this.nextStep.textContent = form.locked ?? form.nextStep;
    // The server has escaped the notes.
    this.redraw(this.notes, form.notes, () => [element("div", { innerHTML: form.notes })]);
    const note = this.draft(NOTE);
    show(this.noteText, note?.value ?? "");
    show(this.noteLinks, note?.links ?? "");
    this.noteText.readOnly = this.noteLinks.readOnly = this.isWaiting(note);
    this.redraw(this.remarks[NOTE], note?.refusal ?? "", () => refusalOf(note));
  }

  paintField(field) {
    const { form } = this;
    const [control, saved, choices] = [this.controls[field], form.values[field], form.choices[field]];
    let draft = this.draft(field);
    if (draft?.sent && !this.isWaiting(draft) && draft.value === saved) this.setDraft(field, (draft = null));
    const value = draft?.value ?? saved;
    if (choices) {
      this.redraw(control, choices, () => choices.map((choice) => this.choiceButton(field, ...choice)));
      for (const one of control.children) {
        Object.assign(one, { ariaPressed: one.value === value, disabled: Boolean(form.locked) });
      }
    } else {
      show(control, value);
      control.disabled = Boolean(form.locked);
    }
    const isOpen = draft && !this.isWaiting(draft) && !draft.refusal && draft.value !== saved;
    const clash = isOpen && (draft.sent || !draft.seen.includes(saved)) ? [saved, form.changedBy[field]] : null;
    this.redraw(this.remarks[field], [clash, draft?.refusal], () => (clash ? [this.question(field, ...clash)] : refusalOf(draft)));
  }

  choiceButton(field, value, label) {
    const made = button(label, () => this.choose(field, made.ariaPressed === "true" && field !== "status" ? "" : value));
    return Object.assign(made, { value });
  }

  question(field, saved, by) {
    const theirs = this.form.choices[field]?.find(([value]) => value === saved)?.[1] ?? saved;
    const keepMine = () => {
      this.setDraft(field, { value: this.draft(field).value, seen: [saved] });
      this.save(field);
    };
    const takeTheirs = () => {
      this.setDraft(field, null);
      this.paint();
    };
    return element(
      "div",
      { className: "message warning clash", role: "alert" },
      `${by ?? "Someone"} ${theirs ? `changed this to “${theirs}”` : "emptied this"}. Yours, above, is not saved.`,
      element("div", { className: "row" }, button("Keep mine", keepMine), button("Use theirs", takeTheirs)),
    );
  }
}

function button(label, onclick) {
  return element("button", { type: "button", onclick }, element("span", {}, label));
}

function show(control, value) {
  if (control.value !== value) control.value = value;
}

function refusalOf(draft) {
  return draft?.refusal ? [element("div", { className: "message error", role: "alert" }, draft.refusal)] : [];
}

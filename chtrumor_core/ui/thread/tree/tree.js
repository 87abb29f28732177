// Draws an Outline. Only the lines on show are in the page, and a long list comes in parts.

const LINES_AT_ONCE = 40;
const MORE_LINES = 200;
const FILTERS = [["deny", "query"], ["deny"], ["query"], ["support"]];
const NUMBER_HINT = "Its place in time, as in the charts: the first reply is 1";
const COUNT_HINT = "By its label where a reply has one, and otherwise as the model reads it";

export default (component) => mount(Tree, component);

class Tree {
  constructor(parent) {
    this.root = parent.appendChild(element("section", { className: "tree", ariaLabel: "Replies" }));
    this.outline = new Outline();
    this.limit = LINES_AT_ONCE;
    this.waiting = new Map(); // corrections that the server has yet to confirm
    this.listening = new AbortController();
    window.addEventListener("stances-saved", ({ detail }) => this.saved(detail), { signal: this.listening.signal });
  }

  remove() {
    this.listening.abort();
    this.root.remove();
  }

  update(data) {
    this.data = data;
    this.outline.take(data.rows);
    this.draw();
  }

  draw() {
    const focused = document.activeElement?.dataset.name;
    const lines = this.outline.lines();
    this.painters = [];
    const left = lines.slice(this.limit).reduce((sum, line) => sum + (line.run?.length ?? 1), 0);
    const more = () => (this.limit += MORE_LINES);
    this.root.replaceChildren(
      this.toolbar(lines),
      this.columns(),
      ...lines.slice(0, this.limit).map((line) => (line.run ? this.run(line.run) : this.reply(line))),
      ...(left ? [this.button("more", `Show more replies (${number(left)} left)`, more, { className: "more" })] : []),
    );
    this.paint();
    if (focused) this.root.querySelector(`[data-name="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  // Labels and counts change in place: a row that moved or was replaced would lose the next click.
  paint() {
    for (const painter of this.painters) painter();
  }

  // Its name finds it again after a redraw, so that the keyboard keeps its place.
  button(name, text, change, properties = {}) {
    const button = element("button", { textContent: text, onclick: () => (change(), this.draw()), ...properties });
    button.dataset.name = name;
    return button;
  }

  toolbar(lines) {
    const { outline } = this;
    const tools = [];
    if (outline.canTuckPlain && (outline.showsPlain || lines.some((line) => line.run))) {
      const toggle = () => ((outline.showsPlain = !outline.showsPlain), outline.revealed.clear());
      tools.push(this.button("plain", outline.showsPlain ? "Hide plain comments" : "Show all plain comments", toggle));
    }
    const tops = lines.filter(({ row }) => row?.below && !row.indent && (row.leadsToWanted || !outline.filter));
    if (outline.folded.size) tools.push(this.button("folds", "Unfold all", () => outline.folded.clear()));
    else if (tops.length) tools.push(this.button("folds", "Fold all", () => tops.forEach(({ row }) => outline.folded.add(row.id))));
    const filters = outline.rows.some((row) => outline.stanceOf(row)) ? [null, ...FILTERS] : [];
    return element(
      "header",
      {},
      element("h3", { textContent: this.data.heading }),
      element("div", { className: "filters", role: "group", ariaLabel: "Show" }, ...filters.map((one) => this.filter(one))),
      element("div", { className: "tools" }, ...tools),
    );
  }

  columns() {
    const names = [];
    if (this.data.correctable) names.push(element("span", { textContent: "Your label" }));
    if (this.outline.rows.some((row) => row.weight)) names.push(element("span", { className: "weight", textContent: "Attention" }));
    return element("div", { className: "columns quiet", ariaHidden: true }, ...names);
  }

  filter(stances) {
    const choose = () => (this.outline.choose(stances), (this.limit = LINES_AT_ONCE));
    const ariaPressed = this.outline.filter === stances;
    if (!stances) return this.button("all", "All", choose, { ariaPressed });
    const only = stances.length === 1 && this.data.stances[stances[0]];
    const button = this.button(stances.join(), "", choose, { ariaPressed, title: COUNT_HINT });
    if (only) button.style.setProperty("--tint", only.colour);
    this.painters.push(() => {
      const count = this.outline.count(stances);
      Object.assign(button, { textContent: `${only ? only.word : "Denials and questions"}: ${number(count)}`, disabled: !count });
    });
    return button;
  }

  run(rows) {
    const what = this.outline.filter ? "earlier replies in this exchange" : "plain comments";
    const reveal = () => rows.forEach((row) => this.outline.revealed.add(row.id));
    const line = element("div", { className: "run" }, this.button(`run ${rows[0].id}`, `Show ${number(rows.length)} ${what}`, reveal));
    line.style.setProperty("--indent", rows[0].indent);
    return line;
  }

  reply({ row, isContext }) {
    const { outline } = this;
    const isFolded = outline.folded.has(row.id);
    const isFilteredOff = row.below && outline.filter && !row.leadsToWanted;
    const fold = () => outline.folded.delete(row.id) || outline.folded.add(row.id);
    const labels = element("span", { className: "labels" });
    const byline = element("div", { className: "byline", innerHTML: (row.chip ?? "") + row.facts }, labels);
    byline.prepend(element("span", { className: "number quiet", textContent: `Reply ${number(row.number)}`, title: NUMBER_HINT }));
    const said = element("div", { className: "said", innerHTML: row.body });
    said.prepend(byline);
    if (isFolded || isFilteredOff) {
      const open = isFolded ? fold : () => outline.revealUnder(row);
      said.append(this.button(`folded ${row.id}`, hiddenWords(row), open, { className: "folded" }));
    }

    const reply = element("article", { className: `reply${isContext ? " context" : ""}` }, said);
    if (row.below && !isFilteredOff) {
      const ariaLabel = `${isFolded ? "Unfold" : "Fold"} this branch`;
      reply.prepend(this.button(`fold ${row.id}`, "", fold, { className: "fold", ariaLabel, title: ariaLabel, ariaExpanded: !isFolded }));
    }
    if (this.data.correctable) reply.append(this.corrections(row));
    if (row.weight) reply.append(element("span", { className: "weight", textContent: row.weight, title: "Its share of the model's attention" }));
    reply.style.setProperty("--indent", row.indent);
    reply.style.setProperty("--attention", row.tint ?? 0);
    this.painters.push(() => {
      labels.innerHTML = this.waiting.has(row.id) ? '<span class="quiet">Saving…</span>' : (row.label.chips ?? "");
      reply.style.setProperty("--stance", this.data.stances[outline.stanceOf(row) ?? "comment"].colour);
    });
    return reply;
  }

  corrections(row) {
    const mine = () => (this.waiting.has(row.id) ? this.waiting.get(row.id) : row.label.mine);
    const buttons = Object.keys(this.data.stances).map((stance) => {
      const onclick = () => {
        this.outline.revealed.add(row.id);
        const detail = { id: row.id, value: stance === mine() ? null : stance, read: row.read };
        window.dispatchEvent(new CustomEvent("stance-chosen", { detail }));
      };
      const button = element("button", { textContent: stance[0].toUpperCase() + stance.slice(1), onclick });
      button.dataset.name = `${stance} ${row.id}`;
      this.painters.push(() => (button.ariaPressed = stance === mine()));
      return button;
    });
    return element("div", { className: "corrections", role: "group", ariaLabel: "Its stance towards the claim" }, ...buttons);
  }

  saved({ labels, waiting }) {
    this.waiting = new Map(waiting);
    for (const [id, label] of labels) Object.assign(this.outline.byId.get(id) ?? {}, { label });
    this.paint();
  }
}

function hiddenWords({ below, deny, query }) {
  const counted = (count, one, many) => count && `${number(count)} ${count === 1 ? one : many}`;
  const among = [counted(deny, "denial", "denials"), counted(query, "question", "questions")].filter(Boolean);
  return `Show ${counted(below, "reply", "replies")}${among.length ? `, with ${among.join(" and ")}` : ""}`;
}

function number(count) {
  return count.toLocaleString("en");
}

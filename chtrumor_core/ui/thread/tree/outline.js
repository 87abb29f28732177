// Which replies are on show, given the filter and the folds. It knows nothing of the page.

const TUCKED_FROM_REPLIES = 15; // a thread that fits on two screens is shown whole
const SHORTEST_RUN = 2;

class Outline {
  constructor() {
    this.folded = new Set(); // replies whose branch is closed
    this.filter = null; // the stances to show, or all
    this.showsPlain = false;
    this.revealed = new Set(); // asked for, or just corrected, so they stay whatever their stance
  }

  // `rows` are in reading order, so a parent comes before its children.
  take(rows) {
    this.rows = rows;
    this.byId = new Map(rows.map((row) => [row.id, row]));
  }

  choose(filter) {
    this.filter = filter;
    this.folded.clear();
    this.revealed.clear();
  }

  revealUnder(top) {
    const first = this.rows.indexOf(top) + 1;
    for (const row of this.rows.slice(first, first + top.below)) this.revealed.add(row.id);
  }

  stanceOf(row) {
    return row.label.value ?? row.read;
  }

  count(stances) {
    return this.rows.filter((row) => stances.includes(this.stanceOf(row))).length;
  }

  // Each line is { row, isContext } or a run of replies that are tucked away: { run }.
  lines() {
    this.survey();
    const lines = [];
    const closed = new Set();
    for (const row of this.rows) {
      if (closed.has(row.parent) || this.folded.has(row.id)) closed.add(row.id);
      if (closed.has(row.parent) || (this.filter && !row.isWanted && !row.leadsToWanted)) continue;
      if (!this.isTucked(row)) lines.push(this.lineFor(row));
      else if (lines.at(-1)?.run) lines.at(-1).run.push(row);
      else lines.push({ run: [row] });
    }
    return lines.map((line) => (line.run?.length < SHORTEST_RUN ? this.lineFor(line.run[0]) : line));
  }

  lineFor(row) {
    return { row, isContext: Boolean(this.filter) && !this.filter.includes(this.stanceOf(row)) };
  }

  // Works out what lies under each reply.
  survey() {
    for (const row of this.rows) {
      const stance = this.stanceOf(row);
      const isNotable = this.filter ? this.filter.includes(stance) : stance !== "comment" || row.heavy || row.label.byPeople;
      const isWanted = isNotable || this.revealed.has(row.id);
      Object.assign(row, { isWanted, leadsToWanted: false, hasWantedReply: false, below: 0, deny: 0, query: 0 });
    }
    for (const row of [...this.rows].reverse()) {
      const parent = this.byId.get(row.parent);
      if (!parent) continue;
      parent.below += row.below + 1;
      for (const stance of ["deny", "query"]) parent[stance] += row[stance] + (this.stanceOf(row) === stance);
      parent.hasWantedReply ||= row.isWanted;
      parent.leadsToWanted ||= row.isWanted || row.leadsToWanted;
    }
  }

  get canTuckPlain() {
    return !this.filter && this.rows.length >= TUCKED_FROM_REPLIES;
  }

  isTucked(row) {
    if (row.isWanted || row.hasWantedReply || this.folded.has(row.id)) return false;
    return Boolean(this.filter) || (this.canTuckPlain && !this.showsPlain && !row.leadsToWanted);
  }
}

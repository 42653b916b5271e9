// The list of tables, with its filters. Rows keep their places until the user sorts or filters.

import { byId, element, fill, fromTemplate } from "./dom.js";
import { fullName, number } from "./format.js";
import { STATES, errorsOf, needsAttention, urgency, warningsOf } from "./health.js";
import { lake } from "./lake.js";
import { Row } from "./row.js";

const PAGE_SIZE = 100;
const GROUPS = {
  all: { label: "All", holds: () => true },
  attention: { label: "Need attention", holds: needsAttention },
  warning: { label: "With warnings", holds: (table) => warningsOf(table).length > 0 },
  ...Object.fromEntries(
    STATES.map((state) => [
      state,
      { label: state[0].toUpperCase() + state.slice(1), holds: (table) => table.state === state },
    ]),
  ),
};

export class TableList {
  #grid = fromTemplate("grid");
  /** By id, in the order on the screen. */
  #rows = new Map();
  #group = "all";
  #limit = PAGE_SIZE;
  #onChange;

  /** onChange is called after an action changed a table. */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("empty").before(this.#grid);
    for (const group of Object.keys(GROUPS)) {
      const chip = Object.assign(element("button", group), { value: group, hidden: true });
      chip.onclick = () => {
        this.#group = group;
        this.#startOver();
      };
      byId("states").append(chip);
    }
    byId("filter").oninput = () => this.#startOver();
    byId("sort").onclick = () => this.#startOver();
    byId("more").onclick = () => {
      const firstNew = this.#rows.size;
      this.#limit += PAGE_SIZE;
      this.show();
      this.#grid.tBodies[firstNew]?.querySelector(".name").focus();
    };
  }

  show() {
    if (!lake.tables) return;
    const tables = [...lake.tables.values()];
    const matching = this.#mostUrgentFirst(tables);
    const withoutRow = matching.filter((table) => !this.#rows.has(table.id));
    // A table that fails later gets a row though the page is full, as far as a sort would give it one.
    const firstPage = new Set(matching.slice(0, this.#limit));
    const urgent = withoutRow.filter((table) => needsAttention(table) && firstPage.has(table)).length;
    for (const table of withoutRow.splice(0, Math.max(urgent, this.#limit - this.#rows.size))) {
      const row = new Row(this.#onChange);
      this.#rows.set(table.id, row);
      this.#grid.append(row.node);
    }
    this.#rows.forEach((row, id) => row.show(lake.tables.get(id)));

    const wanted = matching.slice(0, this.#limit).map((table) => table.id);
    byId("sort").classList.toggle("due", wanted.join() !== [...this.#rows.keys()].join());
    byId("empty").hidden = this.#rows.size > 0;
    fill(byId("empty"), tables.length ? "No table matches." : "No table has been found.");
    byId("more").hidden = withoutRow.length === 0;
    fill(byId("more"), `Show more (${number(withoutRow.length)} not shown)`);
    this.#showChips(tables);
  }

  #startOver() {
    this.#rows.forEach((row) => row.node.remove());
    this.#rows.clear();
    this.#limit = PAGE_SIZE;
    this.show();
  }

  #mostUrgentFirst(tables) {
    const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    return tables
      .filter((table) => GROUPS[this.#group].holds(table) && mentions(table, words))
      .map((table) => ({ table, rank: urgency(table) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ table }) => table);
  }

  #showChips(tables) {
    for (const chip of byId("states").children) {
      const { label, holds } = GROUPS[chip.value];
      const total = tables.filter(holds).length;
      chip.hidden = !total && chip.value !== this.#group && chip !== document.activeElement;
      chip.ariaPressed = chip.value === this.#group;
      fill(chip, label, element("b", "", number(total)));
    }
  }
}

function mentions(table, words) {
  if (!words.length) return true;
  const errors = errorsOf(table).map(({ error }) => `${error.code} ${error.message}`);
  const warnings = warningsOf(table).map(({ message }) => `warning ${message}`);
  const text = [fullName(table), table.path, table.state, ...errors, ...warnings].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

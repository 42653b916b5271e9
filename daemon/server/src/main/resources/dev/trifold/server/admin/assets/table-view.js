// One table's own page: its row, how to query it, and its recent syncs.

import { byId, element, fill, fromTemplate, problem } from "./dom.js";
import { bytes, clock, duration, fullName, number, targetName } from "./format.js";
import { fetchRuns, fetchTable, lake } from "./lake.js";
import { showTableQueries } from "./queries.js";
import { Row } from "./row.js";

const RUN_COLUMNS = {
  Finished: (run) => clock(run.finished),
  Target: (run) => targetName(run.target),
  Trigger: (run) => run.trigger,
  Result: (run) => [run.status, run.error?.code, run.catalog_error?.code].filter(Boolean).join(", "),
  Version: (run) => (run.version === null ? "–" : `v${run.version}`),
  Files: (run) =>
    `+${number(run.files_added)} −${number(run.files_removed)}` +
    (run.files_copied > 0 ? `, ${number(run.files_copied)} copied (${bytes(run.bytes_copied)})` : ""),
  Took: (run) => duration(run.seconds),
};

export class TableView {
  #key;
  #row;
  #table;
  #runs = [];
  /** Why the key leads to no table. */
  #missing = null;

  /** The key is an id, or namespace.name. onChange is called after an action changed the table. */
  constructor(key, onChange) {
    this.#key = key;
    this.#table = lake.tables?.get(key);
    this.#row = new Row((table) => {
      this.#table = table;
      onChange();
    });
    const grid = fromTemplate("grid");
    grid.append(this.#row.node);
    byId("table-row").replaceChildren(grid);
  }

  async refresh() {
    try {
      this.#table = await fetchTable(this.#key);
      this.#runs = await fetchRuns(this.#table.id);
      this.#missing = null;
    } catch (error) {
      if (![400, 403, 404, 409].includes(error.status)) throw error;
      this.#table = null;
      this.#missing = error;
    }
  }

  show() {
    const table = lake.status && this.#table;
    const title = table ? fullName(table) : this.#key;
    document.title = `${title} · Trifold`;
    fill(byId("table-title"), title);
    fill(byId("table-missing"), this.#missing && problem("warning", "This link leads to no table", this.#missing));
    byId("table-found").hidden = !table;
    if (!table) return;
    this.#row.show(table);
    showTableQueries(byId("table-queries"), table);
    const slowed = table.poll_now === table.poll ? "" : `, now ${table.poll_now}`;
    const copies = table.targets.reduce((sum, target) => sum + target.bytes_of_copies, 0);
    const stored = copies > 0 ? ` · ${bytes(copies)} in copies` : "";
    const reach = table.targets
      .filter((target) => target.history_since)
      .map((target) => ` · ${targetName(target.target)} history since ${clock(target.history_since)}`)
      .join("");
    fill(byId("table-settings"), `schedule ${table.schedule} · poll ${table.poll}${slowed}${stored}${reach}`);
    fill(byId("runs"), this.#runs.length ? runsTable(this.#runs) : "No sync has run here yet.");
  }
}

function runsTable(runs) {
  const columns = Object.entries(RUN_COLUMNS);
  const line = (run) => element("tr", "", ...columns.map(([, valueOf]) => element("td", "", valueOf(run))));
  const head = element("tr", "", ...columns.map(([name]) => element("th", "", name)));
  return element("table", "runs", element("thead", "", head), element("tbody", "", ...runs.map(line)));
}

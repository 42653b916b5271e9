// One table's row: its versions, its problems and its buttons.

import { button, element, fill, fromTemplate, problem } from "./dom.js";
import { addressOf, age, bytes, clock, count, duration, fullName, number, targetName, targetOf } from "./format.js";
import { errorsOf, lagsOf, warningsOf } from "./health.js";
import { act, lake, secondsSince } from "./lake.js";
import { plot } from "./plot.js";

const ACTION_ERROR_MS = 30000;
/** Long enough to be seen, and for the second click of a double click to do nothing. */
const BUSY_MS = 400;
const REBUILD = "sync?full=true";
const ACTION_NAMES = { sync: "Sync now", pause: "Pause", resume: "Resume", [REBUILD]: "Rebuild" };
const FORMATS = ["delta", "iceberg", "hudi"];
const SUBJECTS = new Intl.ListFormat("en");

export class Row {
  node = fromTemplate("row");
  #table;
  #gone = false;
  #onChange;
  #errorTimer;

  /** onChange is called with the table as an action left it. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#part(".sync").onclick = (event) => this.#act(event.currentTarget, "sync");
    this.#part(".pause").onclick = (event) => this.#act(event.currentTarget, this.#toggle());
    this.#part(".rebuild").onclick = (event) => {
      const question = `Rebuild the targets of ${fullName(this.#table)}? That may drop their history and tags.`;
      if (confirm(question)) this.#act(event.currentTarget, REBUILD);
    };
  }

  /** Without a table, the row stays as a mark that the daemon no longer has it. */
  show(table) {
    this.#gone = !table;
    this.#table = table ?? this.#table;
    this.node.classList.toggle("gone", this.#gone);
    if (table) {
      this.#showTable(table);
    } else {
      fill(this.#part(".state"), element("span", "pill all", "gone"));
      for (const part of [".delta", ".iceberg", ".hudi", ".chart", ".problems"]) fill(this.#part(part));
    }
  }

  #showTable(table) {
    const clash = table.name_clash && element("div", "small toned warning", "name clash");
    this.node.dataset.id = table.id;
    this.#part(".name").href = addressOf(table);
    fill(this.#part(".state"), element("span", `pill ${table.state}`, table.state), clash);
    fill(this.#part(".name"), element("span", "quiet", `${table.namespace}.`), table.name);
    fill(this.#part(".path"), table.path);
    for (const format of FORMATS) fill(this.#part(`.${format}`), ...formatCell(table, format));
    fill(this.#part(".chart"), plot(lagsOf(table), table.state));
    fill(this.#part(".pause"), ACTION_NAMES[this.#toggle()]);
    this.#part(".pause").ariaLabel = `${ACTION_NAMES[this.#toggle()]} ${fullName(table)}`;
    this.#part(".sync").ariaLabel = `Sync now ${fullName(table)}`;
    for (const part of [".sync", ".pause"]) this.#part(part).hidden = !lake.status.may_change;
    const steps = table.targets.flatMap((target) => target.error?.remedy_parts ?? []).map((part) => part.step);
    this.#part(".rebuild").hidden = !lake.status.may_change || !steps.includes("rebuild");
    fill(this.#part(".problems"), ...problemBoxes(table));
  }

  #toggle() {
    return this.#table.state === "paused" ? "resume" : "pause";
  }

  async #act(pressed, action) {
    if (pressed.ariaDisabled || this.#gone) return;
    // A button that is really disabled would lose the focus.
    pressed.ariaDisabled = true;
    this.#clearError();
    const seen = new Promise((resolve) => setTimeout(resolve, BUSY_MS));
    try {
      this.#onChange(await act(this.#table.id, action));
    } catch (error) {
      this.#showError(pressed, action, error);
    }
    await seen;
    pressed.ariaDisabled = null;
  }

  #showError(pressed, action, error) {
    // With no answer, the daemon may still have done it.
    const subject = `${ACTION_NAMES[action]} ${error.status ? "failed" : "got no answer"}`;
    const box = problem("failed", subject, error);
    box.firstChild.append(button("Dismiss", () => this.#clearError(pressed)));
    this.#clearError();
    this.#part(".action-error").append(box);
    box.scrollIntoView({ block: "nearest" });
    this.#errorTimer = setTimeout(() => this.#clearError(pressed), ACTION_ERROR_MS);
  }

  #clearError(pressed) {
    const place = this.#part(".action-error");
    clearTimeout(this.#errorTimer);
    if (place.contains(document.activeElement)) pressed?.focus({ preventScroll: true });
    place.replaceChildren();
  }

  #part(selector) {
    return this.node.querySelector(selector);
  }
}

/** The source stands in its format's column, and so does each target. */
function formatCell(table, format) {
  if (format === table.source_format) return sourceCell(table);
  return format === "hudi" ? hudiCell(table) : targetCell(table, targetOf(table, format));
}

function sourceCell(table) {
  const checked = table.checked_at ? `checked ${age(secondsSince(table.checked_at))} ago` : "not checked yet";
  const next = table.next_scheduled && table.state !== "paused" && `next sync ${clock(table.next_scheduled)}`;
  return [
    element("div", "", table.delta_version === null ? "–" : `v${table.delta_version}`),
    element("div", "checked small quiet", `source, ${checked}`),
    next && element("div", "small quiet", next),
  ];
}

/** The mirror shares the column of the Hudi table in place. */
function hudiCell(table) {
  const [inPlace, mirror] = [targetOf(table, "hudi"), targetOf(table, "hudi-mirror")];
  if (!mirror) return targetCell(table, inPlace);
  return [...(inPlace ? targetCell(table, inPlace) : []), ...targetCell(table, mirror, "mirror: ")];
}

function targetCell(table, target, label = "") {
  if (!target) return [element("span", "quiet", "–")];
  const [note, tone] = targetNote(table, target);
  return [
    element("div", "", label + versionOf(target)),
    element("div", tone ? `small toned ${tone}` : "small quiet", note),
  ];
}

function versionOf({ version, checked }) {
  if (version !== null) return `v${version}`;
  return checked ? "none yet" : "not read yet";
}

/** "In step" is said only of a target whose source is being followed. */
function targetNote(table, target) {
  if (target.state === "standby") return ["as last seen here"];
  if (target.copying) return [copyingNote(target.copying), "behind"];
  if (target.files_so_far > 0) return [`syncing, ${count(target.files_so_far, "file")}`, "behind"];
  if (!target.checked) return ["being read", "behind"];
  if (target.withdrawn) return ["withdrawn", "refused"];
  if (target.version === null) return ["never synced", target.state];
  if (target.lag_versions > 0)
    return [`${number(target.lag_versions)} behind · ${duration(target.lag_seconds)}`, target.state];
  if (target.error) return target.state === "refused" ? ["refused", "refused"] : ["failed", "failed"];
  if (table.error) return ["lag unknown", "failed"];
  if (table.state === "paused") return ["not following"];
  if (target.state === "behind") return ["catching up", "behind"];
  return [table.schedule === "continuous" ? "in step" : "in step when checked"];
}

function copyingNote({ bytes_done, bytes_in_all, seconds_left }) {
  const left = seconds_left === null ? "" : `, about ${age(seconds_left)} left`;
  return `copying, ${bytes(bytes_done)} of ${bytes(bytes_in_all)}${left}`;
}

function problemBoxes(table) {
  const errors = errorsOf(table).map(({ tone, subjects, error, nextRetry }) => {
    // The daemon does not record when a clash began.
    const since = error !== table.name_clash && `since ${clock(error.since)}`;
    return problem(tone, SUBJECTS.format(subjects), error, since, nextRetry && `next try at ${clock(nextRetry)}`);
  });
  const warnings = warningsOf(table).map((warning) => problem("all", `${targetName(warning.target)} warning`, warning));
  return [...errors, ...warnings];
}

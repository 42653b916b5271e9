// Judges the API's tables: what is wrong with them, and how urgent that is.

import { count, number, targetName } from "./format.js";

/** The most urgent first. */
export const STATES = ["failed", "refused", "unpublished", "behind", "paused", "scheduled", "current", "standby"];

/** A table that lags less than this is sorted with the current ones. */
const BRIEF_LAG_SECONDS = 30;

/** A table's errors, each once, with the parts that it concerns. */
export function errorsOf(table) {
  const errors = [];
  const add = (tone, subject, error, nextRetry) => {
    if (!error) return;
    const same = errors.find((known) => known.error.code === error.code && known.error.message === error.message);
    if (same) same.subjects.push(subject);
    else errors.push({ tone, subjects: [subject], error, nextRetry });
  };
  add("failed", targetName(table.source_format), table.error);
  for (const target of watchedTargets(table)) {
    const name = targetName(target.target);
    add(target.state === "refused" ? "refused" : "failed", name, target.error, target.next_retry);
    add("unpublished", `${name} catalog`, target.catalog_error, target.next_retry);
  }
  add("warning", "Catalog name", table.name_clash);
  return errors;
}

export function warningsOf(table) {
  return watchedTargets(table).flatMap(({ target, warnings }) => warnings.map((message) => ({ target, message })));
}

/** What this daemon remembers of a table that another one polls may be long out of date. */
const watchedTargets = (table) => (table.state === "standby" ? [] : table.targets);

/** The state alone does not say: a paused table keeps its errors, and a current one can lose its name. */
export const needsAttention = (table) =>
  STATES.indexOf(table.state) < STATES.indexOf("behind") || errorsOf(table).length > 0;

const worstLag = (targets) => Math.max(0, ...targets.map((target) => target.lag_seconds));

/** A table's lag, oldest first and ending now. Like the API's history it leaves out refused targets, which only wait. */
export function lagsOf(table) {
  // A paused target's state does not say whether it is refused.
  if (table.state === "paused") return table.lag_history;
  return [...table.lag_history, worstLag(watchedTargets(table).filter((target) => target.state !== "refused"))];
}

export const lagsOnPurpose = (table) => table.state === "paused" || table.schedule !== "continuous";

/** Lower is more urgent. */
export function urgency(table) {
  const rank = STATES.indexOf(table.state);
  if (needsAttention(table)) return Math.min(rank, STATES.indexOf("unpublished"));
  const briefly = table.state === "behind" && worstLag(table.targets) < BRIEF_LAG_SECONDS;
  return briefly ? STATES.indexOf("current") : rank;
}

/** The headline over all tables. "All is well" is what is left when nothing else is true. */
export function verdict(status, tables) {
  // The daemon's counts may be newer than the list.
  const inState = (state) => Math.max(status.tables[state], tables.filter((table) => table.state === state).length);
  const { failed, refused, unpublished } = status.tables;
  const troubled = Math.max(tables.filter(needsAttention).length, failed + refused + unpublished);
  const warned = tables.filter((table) => warningsOf(table).length).length;
  const say = (tone, text, alarms = 0) => ({ tone, text, alarms });
  if (troubled) {
    const text = `${number(troubled)} ${troubled === 1 ? "needs" : "need"} attention`;
    return say(failed ? "failed" : "warning", text, troubled);
  }
  if (status.problems.length) return say("warning", count(status.problems.length, "notice"), status.problems.length);
  if (!status.ready) return say("all", "Searching");
  if (!tables.length) return say("all", "No tables");
  if (inState("behind")) return say("behind", `${number(inState("behind"))} catching up`);
  if (inState("paused")) return say("paused", `${number(inState("paused"))} paused`);
  if (warned) return say("warning", `${number(warned)} with warnings`);
  if (inState("standby") === tables.length) return say("standby", "Standing by");
  return say("current", "All is well");
}

// What the page knows of the daemon, and the calls that change it.

import { call } from "./api.js";
import { secondsBetween } from "./format.js";

/** The whole list is fetched less often as it grows: every 15 s at 10,000 tables. */
const LIST_MS_PER_TABLE = 1.5;
/** How long a table is fetched on its own after an action, so that the result shows at once. */
const FOLLOW_MS = 20000;
const ERROR_STATES = ["failed", "refused", "unpublished"];

export const lake = {
  status: null,
  /** By id, in the order of their paths. Null until the first list arrives. */
  tables: null,
  /** Why the last refresh failed. */
  failure: null,
};

const followedUntil = new Map();
/** When each table was last asked for on its own. A list asked for earlier must not undo that. */
const askedAt = new Map();
let heardAt = 0;
let listed = { at: -Infinity, errorCounts: "" };

export async function refreshStatus() {
  lake.status = await call("status");
  heardAt = Date.now();
}

/** By the daemon's clock, which the browser's may not agree with. It runs on while the daemon is silent. */
export function secondsSince(time) {
  return secondsBetween(time, lake.status.now) + Math.max(0, Date.now() - heardAt) / 1000;
}

export async function refreshTables() {
  const errorCounts = ERROR_STATES.map((state) => lake.status.tables[state]).join();
  const interval = (lake.tables?.size ?? 0) * LIST_MS_PER_TABLE;
  const now = performance.now();
  // A new error should not wait for the whole interval.
  if (now - listed.at < (errorCounts === listed.errorCounts ? interval : interval / 4)) {
    return refreshFollowed(now);
  }
  const { tables } = await call("tables");
  const newest = (table) => (askedAt.get(table.id) > now && lake.tables?.get(table.id)) || table;
  lake.tables = new Map(tables.map((table) => [table.id, newest(table)]));
  listed = { at: performance.now(), errorCounts };
}

async function refreshFollowed(now) {
  for (const [id, until] of followedUntil) {
    if (until < now) followedUntil.delete(id);
  }
  await Promise.all([...followedUntil.keys()].map((id) => fetchTable(id).catch(unlessGone)));
}

function unlessGone(error) {
  if (error.status !== 404) throw error;
}

/** By its id, or as namespace.name. */
export function fetchTable(key) {
  return callTable(encodeURIComponent(key), "GET");
}

export async function fetchRuns(id) {
  return (await call(`tables/${encodeURIComponent(id)}/runs`)).runs;
}

/** Syncs, pauses or resumes a table. */
export async function act(id, action) {
  const table = await callTable(`${encodeURIComponent(id)}/${action}`, "POST");
  followedUntil.set(id, performance.now() + FOLLOW_MS);
  return table;
}

async function callTable(path, method) {
  const start = performance.now();
  const table = await call(`tables/${path}`, method);
  if (askedAt.get(table.id) > start) return lake.tables?.get(table.id) ?? table;
  // A change takes effect at some time before its reply, so earlier reads may not have seen it.
  askedAt.set(table.id, method === "GET" ? start : performance.now());
  lake.tables?.set(table.id, table);
  return table;
}

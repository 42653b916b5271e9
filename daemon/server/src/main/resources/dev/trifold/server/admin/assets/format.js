// Numbers, times and names as the page writes them.

const TARGET_NAMES = { delta: "Delta", iceberg: "Iceberg", hudi: "Hudi", "hudi-mirror": "Hudi mirror" };
const BYTE_UNITS = ["kB", "MB", "GB", "TB", "PB", "EB"];

export const targetName = (target) => TARGET_NAMES[target] ?? target;
export const targetOf = (table, name) => table.targets.find(({ target }) => target === name);
export const fullName = (table) => `${table.namespace}.${table.name}`;
export const addressOf = (table) => `#table=${encodeURIComponent(table.id)}`;
export const number = new Intl.NumberFormat("en").format;
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const secondsBetween = (from, to) => Math.max(0, (Date.parse(to) - Date.parse(from)) / 1000);

/** The time of day, with the date unless it is within twelve hours. */
export function clock(time) {
  const date = new Date(time);
  return Math.abs(Date.now() - date) < 12 * 3600 * 1000 ? date.toLocaleTimeString() : date.toLocaleString();
}

export function bytes(size) {
  if (size < 1000) return count(size, "byte");
  const unit = Math.floor(Math.log10(size) / 3);
  return `${(size / 1000 ** unit).toFixed(1)} ${BYTE_UNITS[unit - 1]}`;
}

export function duration(seconds) {
  if (seconds < 1) return seconds > 0 ? `${Math.round(seconds * 1000)} ms` : "0 s";
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 172800) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} days`;
}

/** A duration in whole seconds at least, so that it does not flicker with each refresh. */
export const age = (seconds) => (seconds < 10 ? `${Math.floor(seconds)} s` : duration(seconds));

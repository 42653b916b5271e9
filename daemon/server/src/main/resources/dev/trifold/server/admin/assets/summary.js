// The daemon's notices and the cards above the list.

import { byId, element, fill, link, problem } from "./dom.js";
import { addressOf, bytes, clock, count, duration, fullName, number } from "./format.js";
import { STATES, lagsOf, lagsOnPurpose, verdict } from "./health.js";
import { lake } from "./lake.js";
import { plot } from "./plot.js";

/** More would push the tables off the screen. */
const OPEN_NOTICES = 3;

const cards = document.querySelector(".cards");
addEventListener("resize", () => (cards.style.minHeight = ""));

export function showSummary() {
  // At the top of the page, no scrolling could keep the rows in their places if the cards shrank.
  cards.style.minHeight = `${cards.offsetHeight}px`;
  const tables = [...lake.tables.values()];
  showNotices(lake.status.problems);
  showVerdict(tables);
  showLag(tables);
  showTriggers(lake.status);
  showRequests(lake.status.requests_per_hour);
}

function showNotices(problems) {
  const boxes = problems.map((error) => problem("warning", "Daemon", error, `since ${clock(error.since)}`));
  const rest = boxes.splice(OPEN_NOTICES);
  const more =
    rest.length > 0 && element("details", "", element("summary", "", count(rest.length, "more notice")), ...rest);
  if (more) more.open = Boolean(byId("notices").querySelector("details")?.open);
  fill(byId("notices"), ...boxes, more);
}

function showVerdict(tables) {
  const counts = lake.status.tables;
  const { tone, text, alarms } = lake.failure
    ? { tone: "all", text: "Unknown", alarms: "?" }
    : verdict(lake.status, tables);
  const bar = STATES.filter((state) => counts[state]).map((state) => {
    const part = element("span", state);
    part.style.flexGrow = counts[state];
    return part;
  });
  const total = STATES.reduce((sum, state) => sum + counts[state], 0);
  const copies = tables.flatMap((table) => table.targets).reduce((sum, target) => sum + target.bytes_of_copies, 0);
  const standby = counts.standby ? `, ${number(counts.standby)} polled by other daemons` : "";
  fill(
    byId("verdict"),
    element("div", `figure toned ${tone}`, text),
    element("div", "bar", ...bar),
    element("div", "quiet", `${number(counts.current)} of ${count(total, "table")} current${standby}`),
    copies > 0 && element("div", "quiet", `${bytes(copies)} in copies`),
  );
  document.title = alarms ? `(${alarms}) Trifold` : "Trifold";
}

function showLag(tables) {
  const newestFirst = [0];
  let now = { lag: 0 };
  let peak = { lag: 0 };
  for (const table of tables.filter((table) => !lagsOnPurpose(table))) {
    lagsOf(table)
      .reverse()
      .forEach((lag, i) => {
        newestFirst[i] = Math.max(newestFirst[i] ?? 0, lag);
        if (lag > peak.lag) peak = { lag, table };
        if (i === 0 && lag > now.lag) now = { lag, table };
      });
  }
  const figures = element(
    "div",
    "",
    element("div", "figure", duration(now.lag)),
    element("div", "quiet", `peak ${duration(peak.lag)}`),
  );
  const table = now.table ?? peak.table;
  const laggard = table
    ? [now.table ? "Now in " : "Peak in ", link(addressOf(table), fullName(table))]
    : ["Leaves out refused, paused and scheduled."];
  fill(byId("lag"), figures, plot(newestFirst.reverse(), "behind"), element("div", "laggard quiet", ...laggard));
}

function showTriggers({ kafka, sqs }) {
  const share = kafka && `${kafka.partitions_owned} of ${count(kafka.partitions, "partition")} of ${kafka.topics[0]}`;
  const sources = [
    kafka && { ...kafka, name: "Kafka", detail: share },
    sqs && { ...sqs, name: "SQS", detail: `The queue ${sqs.queue.split("/").pop()}` },
  ].filter(Boolean);
  if (sources.length === 0) {
    const hint = element("div", "quiet", "Neither Kafka nor SQS is configured.");
    fill(byId("triggers"), element("div", "figure", "Polling"), hint);
    return;
  }
  const heard = sources.filter((source) => source.connected).map((source) => source.name);
  const sum = (outcome) => sources.reduce((total, source) => total + source.messages[outcome], 0);
  const skipped = sum("skipped") + sum("outside");
  fill(
    byId("triggers"),
    element(
      "div",
      heard.length === sources.length ? "figure" : "figure toned warning",
      heard.length > 0 ? `${heard.join(", ")} and polling` : "Polling only",
    ),
    ...sources.map(({ connected, detail, name }) =>
      element("div", "quiet", connected ? detail : `${name} is not connected.`),
    ),
    element(
      "div",
      "quiet",
      `${number(sum("accepted"))} accepted, ${number(skipped)} skipped, ${number(sum("malformed"))} malformed`,
    ),
  );
}

function showRequests({ list, get, put, delete: deleted }) {
  fill(
    byId("requests"),
    element("div", "figure", number(list + get + put + deleted)),
    element("div", "quiet", `${number(get)} GET or HEAD, ${number(list)} LIST`),
    element("div", "quiet", `${number(put)} PUT, ${number(deleted)} DELETE`),
  );
}

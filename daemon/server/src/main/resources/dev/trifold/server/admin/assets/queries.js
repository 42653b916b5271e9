// Shows how to query the catalog or one table, as text to copy.

import { ROOT } from "./api.js";
import { button, element, fill, problem } from "./dom.js";
import { hudiSnippets, icebergSnippets, locationSnippets, troubles } from "./engines.js";
import { targetName, targetOf } from "./format.js";
import { lake } from "./lake.js";

const COPIED_MS = 2000;
const CATALOG = { uri: `${ROOT}iceberg`, needsToken: "needsToken" in document.body.dataset };

export function showCatalogQueries(place) {
  fill(place, ...icebergParts(null));
}

export function showTableQueries(place, table) {
  const [iceberg, hudi, mirror, delta] = ["iceberg", "hudi", "hudi-mirror", "delta"].map((name) => targetOf(table, name));
  const parts = [];
  if (table.name_clash) {
    // A query by this name could return another table's rows.
    parts.push(caution("The catalog does not serve this table under its name. Resolve the clash above first."));
  } else if (iceberg && !iceberg.dropped) {
    parts.push(staleness(table, iceberg), ...icebergParts(table));
  }
  // Beside Iceberg, a Hudi table that never existed is not worth a text.
  if (hudi && (!iceberg || hudi.version !== null)) parts.push(staleness(table, hudi), ...engines(hudiSnippets(table)));
  if (mirror) parts.push(staleness(table, mirror), ...engines(locationSnippets("Spark with the Hudi mirror", "hudi", mirror)));
  if (delta) parts.push(staleness(table, delta), ...engines(locationSnippets("Spark with Delta", "delta", delta)));
  if (!table.targets.length) parts.push(caution("This daemon has not read the table yet."));
  fill(place, ...parts);
}

const caution = (message) => problem("warning", "Before you query", { message });

/** Always an element, so that the snippets after it keep their nodes. */
function staleness(table, target) {
  const place = element("div", "");
  if (target.state === "standby" || !target.checked) return place;
  if (target.withdrawn) {
    place.append(caution(`The ${targetName(target.target)} table is withdrawn, so a query fails.`));
  } else if (target.version === null) {
    place.append(caution("No version has been synced yet, so a query finds no table."));
  } else if (target.lag_versions > 0 && (target.state !== "behind" || target.error)) {
    const source = `${targetName(table.source_format)} is at ${table.delta_version}`;
    place.append(caution(`The newest synced version is ${target.version}, but ${source}.`));
  }
  return place;
}

function icebergParts(table) {
  const vends = Boolean((table ?? lake.status)?.vends_credentials) && CATALOG.needsToken;
  const token = CATALOG.needsToken && " Put a read-only token in place of <token>.";
  const access = vends
    ? "The catalog hands out credentials for a table's files, to tokens with credentials: true."
    : "The catalog hands out no credentials: each engine needs its own access to the files.";
  return [
    snippet("Catalog address", "Catalog address", CATALOG.uri),
    ...engines(icebergSnippets({ ...CATALOG, vends }, table)),
    troubles(table, "pyiceberg") &&
      element("p", "quiet", "PyIceberg would misread this table, or throw on it. trifold check says why, and what to do."),
    table &&
      element(
        "p",
        "quiet",
        "To read the source's version 13 while its snapshot is kept, put ",
        element("code", "", "FOR VERSION AS OF 'v13'"),
        " after the table's name in SQL.",
      ),
    element("p", "quiet", access, token),
  ];
}

function engines(snippetsByEngine) {
  return snippetsByEngine.flatMap(([engine, snippets]) => [
    element("h4", "", engine),
    element("div", "engine", ...snippets.map(([caption, text]) => snippet(`${engine} ${caption}`, caption, text))),
  ]);
}

function snippet(label, caption, text) {
  const copier = Object.assign(button("Copy", copy), { ariaLabel: `Copy ${label}` });
  const result = Object.assign(element("span", "copied"), { role: "status" });
  const head = element("figcaption", "", element("span", "quiet", caption), result, copier);
  return element("figure", "snippet", head, element("pre", "", text));
}

async function copy({ currentTarget }) {
  const figure = currentTarget.closest("figure");
  const [text, result] = [figure.querySelector("pre"), figure.querySelector(".copied")];
  let copied = true;
  try {
    await navigator.clipboard.writeText(text.textContent);
  } catch {
    // Over plain HTTP, only localhost has the clipboard API.
    getSelection().selectAllChildren(text);
    copied = document.execCommand("copy");
  }
  result.textContent = copied ? "Copied" : "Selected: copy it now";
  setTimeout(() => result.replaceChildren(), COPIED_MS);
}

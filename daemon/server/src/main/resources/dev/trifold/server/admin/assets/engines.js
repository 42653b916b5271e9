// The text that makes each engine read the catalog and a table. Names never go into comments.

const CATALOG = "trifold";
const PLAIN_NAME = /^\w+([- ]\w+)*$/;
const TRINO_STORES = [
  [/^s3a?:/, "s3"],
  [/^abfss?:/, "azure"],
  [/^gs:/, "gcs"],
  [/^hdfs:/, "hadoop"],
];

const lines = (...parts) => parts.filter(Boolean).join("\n");
const trinoName = (name) => `"${name.replaceAll('"', '""')}"`;
const sparkName = (name) => `\`${name.replaceAll("`", "``")}\``;
/** Every escape that JSON.stringify writes means the same in Python. */
const pythonText = (text) => JSON.stringify(text);

/**
 * For each engine, its name and its snippets as [caption, text].
 *
 * catalog is {uri, needsToken, vends}. Without a table, the queries list the namespaces.
 */
export function icebergSnippets(catalog, table) {
  return [
    ["Trino", trino(catalog, table)],
    ["Spark", spark(catalog, table)],
    ["PyIceberg", pyIceberg(catalog, table)],
  ].filter(([engine]) => engine !== "PyIceberg" || !troubles(table, "pyiceberg"));
}

/** Whether a reader gets wrong rows from a table's Iceberg target, or throws on it. */
export const troubles = (table, reader) =>
  Boolean(table?.targets.some((target) => target.target === "iceberg" && target.troubled_readers.includes(reader)));

export function hudiSnippets(table) {
  const read = lines(
    '(spark.read.format("hudi")',
    '    .option("hoodie.metadata.enable", "true")',
    `    .load(${pythonText(table.path)})`,
    "    .show())",
  );
  return [["Spark with Hudi", [["PySpark", read]]]];
}

/** For a target that is read by its location. None before the first sync, which tells where that is. */
export function locationSnippets(engine, format, { metadata }) {
  const read = `spark.read.format("${format}").load(${pythonText(metadata)}).show()`;
  return metadata === null ? [] : [[engine, [["PySpark", read]]]];
}

function trino({ uri, needsToken, vends }, table) {
  const properties = lines(
    "connector.name=iceberg",
    "iceberg.catalog.type=rest",
    `iceberg.rest-catalog.uri=${uri}`,
    needsToken && "iceberg.rest-catalog.security=OAUTH2",
    needsToken && "iceberg.rest-catalog.oauth2.token=<token>",
    vends && "iceberg.rest-catalog.vended-credentials-enabled=true",
    table ? trinoFileSystem(table.path) : vends && "fs.s3.enabled=true",
  );
  const query = table
    ? `SELECT * FROM ${CATALOG}.${trinoName(table.namespace)}.${trinoName(table.name)} LIMIT 10;`
    : `SHOW SCHEMAS FROM ${CATALOG};`;
  return [
    [`etc/catalog/${CATALOG}.properties`, properties],
    ["SQL", query],
  ];
}

/** Trino reads from no store until its catalog names one. */
function trinoFileSystem(path) {
  const store = TRINO_STORES.find(([scheme]) => scheme.test(path));
  return store ? `fs.${store[1]}.enabled=true` : lines("fs.local.enabled=true", "local.location=/");
}

function spark({ uri, needsToken, vends }, table) {
  const key = `spark.sql.catalog.${CATALOG}`;
  const settings = lines(
    `${key}=org.apache.iceberg.spark.SparkCatalog`,
    `${key}.type=rest`,
    `${key}.uri=${uri}`,
    // Spark would otherwise keep a table that it has loaded, and miss later commits.
    `${key}.cache-enabled=false`,
    needsToken && `${key}.token=<token>`,
    vends && `${key}.header.X-Iceberg-Access-Delegation=vended-credentials`,
  );
  return [
    ["conf/spark-defaults.conf", settings],
    table ? sparkQuery(table) : ["SQL", `SHOW NAMESPACES IN ${CATALOG};`],
  ];
}

function sparkQuery(table) {
  const name = `${CATALOG}.${sparkName(table.namespace)}.${sparkName(table.name)}`;
  if (PLAIN_NAME.test(table.namespace) && PLAIN_NAME.test(table.name)) {
    return ["SQL", `SELECT * FROM ${name} LIMIT 10;`];
  }
  // An SQL shell may split at a semicolon inside backticks, and Spark replaces ${...} there.
  const noVariables = name.includes("${") && 'spark.conf.set("spark.sql.variable.substitute", "false")';
  return ["PySpark", lines(noVariables, `spark.table(${pythonText(name)}).show(10)`)];
}

function pyIceberg({ uri, needsToken }, table) {
  const script = lines(
    "from pyiceberg.catalog import load_catalog\n",
    "catalog = load_catalog(",
    `    "${CATALOG}",`,
    `    uri=${pythonText(uri)},`,
    needsToken && '    token="<token>",',
    ")",
    // As a tuple, since PyIceberg splits a string at every dot.
    table && `table = catalog.load_table((${pythonText(table.namespace)}, ${pythonText(table.name)}))`,
    table ? "print(table.scan(limit=10).to_arrow())" : "print(catalog.list_namespaces())",
  );
  return [["Python", script]];
}

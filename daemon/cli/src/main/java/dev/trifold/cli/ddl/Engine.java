package dev.trifold.cli.ddl;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.plugins.Format;

/** The query engines for which statements can be printed. */
public enum Engine {
  ATHENA,
  TRINO,
  SPARK;

  public static Engine parse(String typed) {
    for (Engine engine : values()) {
      if (engine.name().equalsIgnoreCase(typed.strip())) {
        return engine;
      }
    }
    throw TrifoldException.usage(
        ErrorCode.BAD_OPTION,
        "'" + typed + "' is not an engine.",
        "Choose athena, trino or spark.");
  }

  /** Throws {@code UNSUPPORTED} if this engine cannot read the format as Trifold writes it. */
  public void requireReads(String target) {
    if (this == TRINO && target.equals(Format.HUDI.label())) {
      throw TrifoldException.unsupported(
          ErrorCode.ENGINE_CANNOT_READ,
          "Trino's Hudi connector cannot read a translated table, and may return zero rows.",
          "Use --to iceberg, or --to hudi-mirror.");
    }
  }

  /** SQL, or shell commands where the engine has no statement for it. Advice is in comments. */
  public String script(TableToRegister subject) {
    requireReads(subject.held().target());
    if (subject.isDelta()) {
      return delta(subject);
    }
    return switch (this) {
      case ATHENA ->
          subject.isHudi() ? AthenaScripts.hudi(subject) : AthenaScripts.iceberg(subject);
      case TRINO -> subject.isMirror() ? trinoMirror(subject) : trino(subject);
      case SPARK -> subject.isHudi() ? sparkHudi(subject) : sparkIceberg(subject);
    };
  }

  /** The entry names only the folder, so it follows every sync. */
  private String delta(TableToRegister subject) {
    String folder = subject.definition().location().toString();
    String table = Quoting.hiveName(subject.database(), subject.name());
    return switch (this) {
      case ATHENA ->
          """
          -- Athena takes the columns from the log.
          CREATE EXTERNAL TABLE %s LOCATION %s TBLPROPERTIES ('table_type' = 'DELTA');
          """
              .formatted(table, Quoting.hiveText(folder + "/"));
      case TRINO ->
          """
          -- The catalog needs delta.register-table-procedure.enabled=true.
          -- Remove the entry with system.unregister_table.
          CALL %s.system.register_table(
            schema_name => %s,
            table_name => %s,
            table_location => %s);
          """
              .formatted(
                  Quoting.trinoName(subject.catalog()),
                  Quoting.trinoText(subject.database()),
                  Quoting.trinoText(subject.name()),
                  Quoting.trinoText(folder));
      case SPARK ->
          """
          -- Remove the entry with DROP TABLE, without PURGE.
          CREATE TABLE %s USING delta LOCATION %s;
          """
              .formatted(table, Quoting.hiveText(folder));
    };
  }

  private static String trino(TableToRegister subject) {
    return """
        -- %s
        -- DROP TABLE deletes the Iceberg metadata, so remove the entry with system.unregister_table.
        -- Only the property gc.enabled=false keeps Trino from deleting the source's files: never change it.
        -- Prefer the /iceberg catalog of trifold serve, which follows every sync and is read-only.
        -- The catalog needs iceberg.register-table-procedure.enabled=true.
        CALL %s.system.register_table(
          schema_name => %s,
          table_name => %s,
          table_location => %s,
          metadata_file_name => %s);
        """
        .formatted(
            subject.staysBehind(),
            Quoting.trinoName(subject.catalog()),
            Quoting.trinoText(subject.database()),
            Quoting.trinoText(subject.name()),
            Quoting.trinoText(subject.definition().location().toString()),
            Quoting.trinoText(subject.metadata().name()));
  }

  private static String sparkIceberg(TableToRegister subject) {
    return """
        -- %s
        -- Prefer trifold sync --glue-database, or the /iceberg catalog of trifold serve.
        CALL %s.system.register_table(
          table => %s,
          metadata_file => %s);
        """
        .formatted(
            subject.staysBehind(),
            Quoting.hiveName(subject.catalog()),
            Quoting.hiveText(Quoting.hiveName(subject.database(), subject.name())),
            Quoting.hiveText(subject.metadata().toString()));
  }

  private static String trinoMirror(TableToRegister subject) {
    return """
        -- Trino's Hudi connector has no statement that registers a table. Run this in Hive, Spark or
        -- Athena, against the metastore of Trino's Hudi catalog. The entry keeps today's columns and
        -- partitions, and misses the rows of later ones, unless the mirror has --mirror-partitions off;
        -- trifold sync with --glue-database or --hive-database makes it, and keeps it current.
        """
        + AthenaScripts.createHudiTable(subject);
  }

  private static String sparkHudi(TableToRegister subject) {
    if (subject.isMirror()) {
      return """
          -- The entry keeps today's columns until you drop it, without PURGE, and create it again.
          -- Give its readers no right to write in the folder.
          CREATE TABLE %s USING hudi LOCATION %s;
          """
          .formatted(
              Quoting.hiveName(subject.database(), subject.name()),
              Quoting.hiveText(subject.metadata().toString()));
    }
    return """
        -- The location is the Delta table's own folder, so give this entry's readers no right to
        -- write there: DROP TABLE ... PURGE would delete the Delta table.
        -- The entry keeps today's columns until you drop it, without PURGE, and create it again.
        -- Hudi 0.15 needs this setting in every session, and its CREATE TABLE rewrites hoodie.properties.
        SET hoodie.metadata.enable=true;
        CREATE TABLE %s USING hudi LOCATION %s;
        """
        .formatted(
            Quoting.hiveName(subject.database(), subject.name()),
            Quoting.hiveText(subject.metadata().toString()));
  }
}

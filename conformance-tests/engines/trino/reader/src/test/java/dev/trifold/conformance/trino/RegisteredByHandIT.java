package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What engines do with a table outside the daemon's catalog, in a folder with an awkward name. */
@ExtendWith(Lake.Shared.class)
class RegisteredByHandIT {
  private static final String FOLDER = "by-hand/it's <odd>";
  private static final String LOCATION = "s3://lake/" + FOLDER;
  private static final String DELTA = "delta.`s3a://lake/" + FOLDER + "`";
  private static final String NAME = "a'b\"c";
  private static final String TABLE = "iceberg.hand.\"a'b\"\"c\"";

  private static Lake lake;
  private static Trino trino;
  private static Set<String> deltaObjects;

  /** The first version's files are all removed by the second, so a clean-up could take them. */
  @BeforeAll
  static void writeTwoVersions(Lake shared) throws Exception {
    lake = shared;
    trino = shared.trino();
    lake.spark(
        "CREATE TABLE %s USING delta PARTITIONED BY (p) AS SELECT id, id %% 2 AS p FROM range(0, 4, 1, 1)",
        DELTA);
    lake.spark("INSERT OVERWRITE %s SELECT id, id %% 2 FROM range(10, 14, 1, 2)", DELTA);
    deltaObjects = lake.deltaObjects(FOLDER);
    trino.rows("CREATE SCHEMA iceberg.hand");
  }

  @Test
  void neitherMaintenanceNorDropTableDeletesADeltaFile() throws Exception {
    lake.trifold("sync", LOCATION, "--to", "iceberg", "--from-version", "0");
    String script =
        lake.trifold("ddl", LOCATION, "--engine", "trino", "--database", "hand", "--name", NAME);
    trino.rows(script.strip().replaceFirst(";$", ""));
    assertThat(trino.value("SELECT sum(id) FROM " + TABLE)).isEqualTo("46");

    assertThatThrownBy(() -> execute("expire_snapshots(retention_threshold => '0s')"))
        .hasMessageContaining("GC is disabled");
    execute("optimize");
    execute("optimize_manifests");
    trino.rows("DELETE FROM " + TABLE + " WHERE p = 0");
    execute("remove_orphan_files(retention_threshold => '0s')");
    assertThat(icebergKeys()).anyMatch(key -> key.contains("/_iceberg/data/"));
    trino.rows("DROP TABLE " + TABLE);

    assertThat(icebergKeys()).isEmpty();
    assertThat(lake.deltaObjects(FOLDER)).isEqualTo(deltaObjects);
  }

  @Test
  void sparkReadsTheHudiTargetAtTheLocationThatDdlPrints() throws Exception {
    lake.trifold("sync", LOCATION, "--to", "hudi");
    String script = lake.trifold("ddl", LOCATION, "--engine", "spark", "--to", "hudi");
    String literal =
        script.substring(script.lastIndexOf(" LOCATION ") + 10, script.lastIndexOf(';'));

    lake.spark(
        "CREATE TEMPORARY VIEW as_hudi USING hudi OPTIONS (path %s)",
        literal.replace("s3:", "s3a:"));

    assertThat(lake.spark("SELECT id, p FROM as_hudi ORDER BY id"))
        .containsExactly("10|0", "11|1", "12|0", "13|1");
  }

  private static void execute(String procedure) {
    trino.rows("ALTER TABLE " + TABLE + " EXECUTE " + procedure);
  }

  private static List<String> icebergKeys() {
    return lake.objects(FOLDER + "/_iceberg").map(object -> object.key()).toList();
  }
}

package dev.trifold.conformance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Trino reads what Spark's Hudi writer left on S3, through {@code /iceberg}. */
@ExtendWith(Lake.Shared.class)
class TrinoOtherSourcesIT {
  @Test
  void trinoFollowsAHudiTable(Lake lake) throws Exception {
    write(lake, "SELECT id, 'new' state, IF(id < 2, 'east', 'west') zone FROM range(0, 4, 1, 1)");
    lake.register("s3://lake/served/stock");
    String query = "SELECT * FROM stock ORDER BY id";
    assertThat(lake.trino().rows(query))
        .containsExactly("0|new|east", "1|new|east", "2|new|west", "3|new|west");

    write(lake, "SELECT 1L id, 'sold' state, 'east' zone");

    assertThat(lake.trino().rows(query))
        .containsExactly("0|new|east", "1|sold|east", "2|new|west", "3|new|west");
    assertThat(lake.trino().rows("SELECT id FROM stock WHERE zone = 'east' AND state > 'p'"))
        .containsExactly("1");
  }

  private static void write(Lake lake, String rows) throws Exception {
    lake.spark("UPSERT s3a://lake/served/stock %s", rows);
  }
}

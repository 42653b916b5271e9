package dev.trifold.delta.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.delta.TestTable;
import dev.trifold.spi.Source;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class KnownTypesEngineTest {
  @Test
  void kernelAuditsATableWithVoidAndIntervals() {
    Storage storage = new MemoryStorage(Clock.systemUTC());
    TestTable table = TestTable.create(storage, Location.parse("s3://lake/trips"));
    table.append(2);
    String onlyVoid = struct(field("v", "'void'"));
    String schema =
        struct(
            field("id", "'long'"),
            field("gone", struct(field("inner", onlyVoid))),
            field("kept", struct(field("gone", onlyVoid), field("term", "'interval year'"))),
            field("lags", "{'type':'array','elementType':'interval hour','containsNull':true}"));
    table.commitLines(
        """
        {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":"%s",\
        "partitionColumns":[],"configuration":{}}}"""
            .formatted(schema.replace("'", "\\\"")));
    var source =
        new DeltaProvider()
            .open(
                table.location(), new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC()));

    assertThat(source.audit(table.version()))
        .isEqualTo(new Source.Audit(List.of(), Optional.empty()));
  }

  private static String field(String name, String type) {
    return "{'name':'" + name + "','type':" + type + ",'nullable':true,'metadata':{}}";
  }

  private static String struct(String... fields) {
    return "{'type':'struct','fields':[" + String.join(",", fields) + "]}";
  }
}

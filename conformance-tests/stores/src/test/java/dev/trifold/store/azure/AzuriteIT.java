package dev.trifold.store.azure;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.conformance.stores.Commands;
import dev.trifold.conformance.stores.DaemonContract;
import dev.trifold.conformance.stores.StoreSuites;
import dev.trifold.delta.TestTable;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.store.CredentialVendor;
import dev.trifold.testing.Child;
import dev.trifold.testing.Launcher;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("azurite")
class AzuriteIT {
  @AutoClose static Azurite azurite;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    azurite = new Azurite(folder);
  }

  @Nested
  class Contract extends StoreSuites.Contract {
    Contract() {
      super(azurite);
    }
  }

  @Nested
  class Processes extends StoreSuites.Processes {
    Processes() {
      super(azurite);
    }
  }

  @Nested
  class EveryCommand extends DaemonContract {
    EveryCommand() {
      super(azurite);
    }

    @Override
    protected String asTyped(Location location) {
      return "az://lake" + location.path();
    }
  }

  @Test
  void pyIcebergReadsTheRowsWhateverTheLogCallsTheContainer(@TempDir Path folder) throws Exception {
    TestTable table = newTable();
    table.deleteRows(table.liveFiles().get(0), 0, 1, 2, 3, 4, 5, 6, 7);
    byte[] data = azurite.storage().read(table.location().resolve(table.liveFiles().get(0)));
    azurite.storage().write(table.location().resolve("cloned.parquet"), data);
    table.commitLines(
        "{\"add\":{\"path\":\"az://lake%s/cloned.parquet\",\"size\":%d,\"partitionValues\":{},\"modificationTime\":0,\"dataChange\":true}}"
            .formatted(table.location().path(), data.length));
    Commands trifold = with("AccountKey=" + Azurite.KEY);
    trifold.succeed("sync", "az://lake" + table.location().path(), "--to", "iceberg");
    trifold.succeed("verify", table.location().toString());

    try (Launcher launcher =
        new Launcher(folder).with(azurite.environment()).keepingErrorsApart()) {
      Child reader =
          launcher.start(
              List.of(
                  requireNonNull(System.getProperty("pyiceberg.python"), "Set -Dpyiceberg.python")),
              Path.of("src/test/python/read_ids.py").toAbsolutePath().toString(),
              table.location() + "/_iceberg/metadata/v1.metadata.json",
              Azurite.KEY,
              azurite.authority());
      assertThat(reader.awaitSuccess().lines())
          .containsExactly("[0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9]", "['abfss']");
    }
  }

  @Test
  void aSyncByTheOtherSchemeRecordsThatOne() {
    TestTable table = newTable();
    Commands trifold = with(azurite.sas("rcwdl", Duration.ofHours(1)));
    trifold.succeed("sync", table.location().toString());
    table.append(1);
    String wasbs = "wasbs://lake@account.blob.core.windows.net" + table.location().path();
    trifold.succeed("sync", wasbs.replace("wasbs", "wasb"));

    assertThat(trifold.succeed("verify", wasbs))
        .contains(
            "(iceberg): ok, equal to Delta version 2", "(hudi): ok, equal to Delta version 2");
    assertThat(trifold.succeed("ddl", wasbs, "--engine", "trino", "--database", "sales"))
        .contains(wasbs);
  }

  @Test
  void eachRequestTakesTheSasThatACatalogLendsNow() {
    Location commit = newTable().commitFile(0);
    var life = new AtomicReference<>(Duration.ofHours(-1));
    Storage lent =
        azurite
            .provider(azurite.environment())
            .open(
                Settings.NONE,
                () ->
                    new CredentialVendor.Lease(
                        Map.of("adls.sas-token", azurite.sas("rl", life.get()).split("=", 2)[1]),
                        Instant.MAX));
    assertThatThrownBy(() -> lent.read(commit)).isInstanceOf(TrifoldException.class);

    life.set(Duration.ofHours(1));

    assertThat(lent.read(commit)).isEqualTo(azurite.storage().read(commit));
  }

  @Test
  void deniedMissingAndExpiredAreOneLineEach() {
    Location table = newTable().location();

    assertThat(
            List.of(
                with(azurite.sas("rl", Duration.ofHours(1)))
                    .failToSync(table, ErrorCode.ACCESS_DENIED),
                with(azurite.sas("rcwdl", Duration.ofHours(-1)))
                    .failToSync(table, ErrorCode.CREDENTIALS_EXPIRED),
                with("AccountKey=d3Jvbmc=").failToSync(table, ErrorCode.ACCESS_DENIED),
                with("AccountKey=not a key").failToSync(table, ErrorCode.CREDENTIALS_REJECTED),
                with("AccountKey=").failToSync(table, ErrorCode.CREDENTIALS_MISSING),
                with("AccountKey=" + Azurite.KEY)
                    .failToSync("az://pond/t", ErrorCode.BUCKET_MISSING),
                with("AccountKey=" + Azurite.KEY)
                    .fail("sync", table + "?sv=2026-02-06&sig=hunter2")))
        .allSatisfy(
            line -> assertThat(line).doesNotContain("sig=", "hunter2", Azurite.KEY, "not a key"));
  }

  private static TestTable newTable() {
    TestTable table = TestTable.create(azurite.storage(), azurite.newFolder());
    table.append(1);
    return table;
  }

  private static Commands with(String secret) {
    return new Commands(azurite.provider(azurite.environmentWith(secret)));
  }
}

package dev.trifold.hudi;

import static dev.trifold.hudi.Versions.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.TrifoldException;
import dev.trifold.error.TrifoldException.Kind;
import dev.trifold.hudi.format.HudiPaths;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
  private static final Location ROOT = Versions.TABLE.resolve(".hoodie");

  private final Versions table = grown();

  private static Versions grown() {
    var table = new Versions();
    table.then("1a", "2b").sync(table.target());
    table.then("2b", "2c").then("2c", "3d").sync(table.target());
    return table;
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "truncate", "scramble"})
  void aRebuildRepairsDamageToAnyFile(String how) {
    for (int i = 0; i < table.stored().size(); i++) {
      Versions damaged = grown();
      StoredFile file = damaged.stored().get(i);
      switch (how) {
        case "delete" -> damaged.storage.delete(List.of(file.location()));
        case "truncate" -> damaged.storage.write(file.location(), new byte[0]);
        default -> damaged.storage.write(file.location(), new byte[(int) file.bytes()]);
      }

      rebuild(damaged);

      assertThat(damaged.checkedVersion()).as(file.name()).isEqualTo(2);
      damaged.then("1a", "3d").churn(12).sync(damaged.target());
      assertThat(damaged.checkedVersion()).as(file.name()).isEqualTo(damaged.head());
    }
  }

  @Test
  void aMissingFileIsReportedOrHealsAndIsNeverBuiltOn() {
    int reported = 0;
    for (int i = 0; i < table.stored().size(); i++) {
      Versions damaged = grown();
      damaged.storage.delete(List.of(damaged.stored().get(i).location()));
      try {
        damaged.churn(1).sync(damaged.target());
        assertThat(damaged.checkedVersion()).isEqualTo(3);
      } catch (TrifoldException e) {
        assertThat(e.getMessage()).contains("is missing", "sync --full");
        reported++;
      }
    }
    // All but the two older claims, the newest commit, which its claim holds, and the option's
    // guard.
    assertThat(reported).isEqualTo(table.stored().size() - 5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "20240101000030000.commit",
        "20990101000000000.replacecommit",
        "20990101000000000.commit.requested",
        "metadata/.hoodie/20990101000000000.deltacommit"
      })
  void aForeignCommitIsReportedUntilARebuildDiscardsIt(String name) {
    table.storage.write(ROOT.resolve(name), "{}".getBytes(UTF_8));
    table.churn(1);

    assertFails(() -> table.sync(table.target()), Kind.DAMAGED_TARGET, "foreign_commit");

    rebuild(table);
    assertThat(table.checkedVersion()).isEqualTo(3);
    assertThat(table.storage.stat(ROOT.resolve(name))).isEmpty();
    assertThat(table.admin().history())
        .containsExactly(new TargetAdmin.Kept(3, "20240101000300000"));
  }

  @Test
  void aTableThatWeDidNotWriteIsLeftAlone() {
    var foreign = new Versions().then("1a");
    foreign.storage.write(ROOT.resolve("hoodie.properties"), "hoodie.table.name=x".getBytes(UTF_8));
    List<StoredFile> before = foreign.stored();

    assertFails(foreign.target()::current, Kind.FAILED, "foreign_table");
    assertFails(foreign.admin()::reset, Kind.FAILED, "foreign_table");
    assertFails(
        () -> foreign.commit(foreign.target(), 0, Mode.REBUILD), Kind.FAILED, "foreign_table");
    assertThat(foreign.stored()).isEqualTo(before);
  }

  @Test
  void theTableIsStillOursAfterHudiRewritesItsProperties() {
    Location file = ROOT.resolve("hoodie.properties");
    String rewritten =
        new String(table.storage.read(file), UTF_8).replaceAll("(?m)^(trifold|.*timezone).*\n", "");
    table.storage.write(file, ("#Properties saved\n" + rewritten).getBytes(UTF_8));

    table.churn(1).sync(table.target());

    assertThat(table.checkedVersion()).isEqualTo(3);
    assertThat(table.admin().reset()).isTrue();
    assertThat(table.stored()).isEmpty();
  }

  @Test
  void newPropertiesDoNotInheritHadoopsChecksumOfTheOld() {
    Location checksum = ROOT.resolve(".hoodie.properties.crc");
    table.storage.write(checksum, new byte[8]);
    table.storage.delete(List.of(ROOT.resolve("hoodie.properties")));

    rebuild(table);

    assertThat(table.storage.stat(checksum)).isEmpty();
  }

  @Test
  void aNewerFormatIsRefusedEvenByARebuild() {
    table.storage.write(
        new HudiPaths(Versions.TABLE, Versions.TABLE.resolve(".hoodie")).claim(9),
        "{\"trifold.format\":\"5\"}".getBytes(UTF_8));

    assertFails(table.target()::current, Kind.FAILED, "newer_format");
    assertFails(() -> table.commit(table.target(), 2, Mode.REBUILD), Kind.FAILED, "newer_format");
  }

  private static void rebuild(Versions table) {
    Target target = table.target();
    try {
      target.current();
    } catch (TrifoldException e) {
      assertThat(e.kind()).isEqualTo(Kind.DAMAGED_TARGET);
    }
    try {
      table.commit(target, table.head(), Mode.REBUILD);
    } catch (TrifoldException e) {
      assertThat(e.kind()).isEqualTo(Kind.CONFLICT);
      table.commit(target, table.head(), Mode.REBUILD);
    }
    target.settle();
  }
}

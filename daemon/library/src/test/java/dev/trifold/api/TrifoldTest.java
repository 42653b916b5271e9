package dev.trifold.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.trifold.delta.TestTable;
import dev.trifold.storage.LocalStorage;
import dev.trifold.storage.Location;
import java.lang.reflect.Executable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrifoldTest {
  @TempDir Path folder;

  @Test
  void syncsATableInAFewLines() {
    TestTable table = TestTable.create(new LocalStorage(), Location.of(folder));
    String file = table.append(1).get(0);
    try (Trifold trifold = Trifold.create()) {
      assertThat(trifold.sync(folder.toString()))
          .extracting(SyncReport::status)
          .containsExactly(SyncReport.Status.SYNCED, SyncReport.Status.SYNCED);
      table.deleteRows(file, 1);
      SyncReport hudi = trifold.sync(folder.toString(), TargetFormat.HUDI).get(0);
      assertThat(hudi.target()).isEqualTo(TargetFormat.HUDI);
      assertThat(hudi.status()).isEqualTo(SyncReport.Status.REFUSED);
      assertThat(List.of(hudi.version(), hudi.sourceVersion()))
          .containsExactly(OptionalLong.of(1), OptionalLong.of(2));
      assertThat(hudi.message().orElseThrow()).contains("deletion vector");
      assertThatThrownBy(() -> trifold.sync(" ")).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void showsNoTypeOfAnotherPackage() {
    assertThat(
            Stream.of(
                    Trifold.class,
                    Trifold.Builder.class,
                    Table.class,
                    SyncReport.class,
                    CheckReport.class,
                    StatusReport.class,
                    VerifyReport.class,
                    TargetFormat.class)
                .flatMap(
                    type ->
                        Stream.<Executable>concat(
                            Stream.of(type.getMethods()), Stream.of(type.getConstructors())))
                .filter(member -> !member.isAnnotationPresent(Internal.class))
                .map(Executable::toGenericString))
        .isNotEmpty()
        .noneMatch(signature -> signature.matches(".*dev\\.trifold\\.(?!api\\.).*"));
  }

  @Test
  void checksSyncsWatchesAndVerifiesATable() {
    TestTable table = TestTable.create(new LocalStorage(), Location.of(folder));
    table.deleteRows(table.append(2).get(0), 1);
    String path = folder.toString();

    try (Trifold trifold = Trifold.create()) {
      assertThat(trifold.check(path))
          .map(CheckReport::status)
          .containsExactly(CheckReport.Status.OK, CheckReport.Status.REFUSED);
      assertThat(trifold.check(path).get(0).readers()).containsEntry("trino", "ok");
      assertThat(trifold.table(path).dryRun().get(0).toJson()).contains("\"dry_run\":true");
      assertThat(trifold.status(path))
          .map(StatusReport::status)
          .containsOnly(StatusReport.Status.ABSENT);

      Table iceberg = trifold.table(path).to(TargetFormat.ICEBERG);
      iceberg.sync();
      assertThat(iceberg.verify(true))
          .map(VerifyReport::status, VerifyReport::files)
          .containsExactly(tuple(VerifyReport.Status.OK, 2L));

      table.append(1);
      assertThat(iceberg.status().get(0).status()).isEqualTo(StatusReport.Status.BEHIND);
      assertThat(iceberg.status(Duration.ZERO).get(0).code()).contains("lag_exceeded");
    }
  }

  @Test
  void keepsCopiesAtAnOutputAndNothingBesideTheTable() {
    Path orders = folder.resolve("orders");
    TestTable.create(new LocalStorage(), Location.of(orders)).append(2);

    try (Trifold trifold =
        Trifold.builder()
            .output(folder + "/out/{table}")
            .copies(Trifold.Copies.ALL)
            .set("iceberg_version", "3")
            .build()) {
      SyncReport report = trifold.sync(orders.toString()).get(0);

      assertThat(report.filesCopied()).isEqualTo(2);
      assertThat(Path.of(report.metadata().orElseThrow()))
          .startsWith(folder.resolve("out/orders"))
          .content()
          .contains("\"format-version\":3");
      assertThat(orders.resolve("_iceberg")).doesNotExist();
    }
  }

  @Test
  void refusesASettingThatNothingWouldTake() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Trifold.builder().set("rewite", "all").build())
        .withMessageContaining("Did you mean rewrite?");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Trifold.builder().catalog("abacus", "sales").build())
        .withMessageContaining("its artifact");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Trifold.builder().credentials("tulip").build())
        .withMessageContaining("java.lang.String")
        .withMessageNotContaining("tulip");
  }
}

package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Location;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Given;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** When copies and commits go. */
class MirrorExpiryTest extends MirrorFixture {
  @Test
  void timeTravelEndsFirstAndTheCopyGoesAGraceLater() {
    keep(1, GRACE);
    source.add(oslo, lima);
    sync();
    String first = instantOf(0);
    source.remove(oslo);

    assertThat(sync().dueAt()).contains(clock.instant().plus(GRACE));
    assertThatThrownBy(() -> copiesAsOf(first)).hasMessageContaining("Cleaner cleaned up");
    assertThat(storedCopies()).hasSize(2);

    clock.advance(GRACE);
    assertThat(sync().dueAt()).isEmpty();
    assertThat(storedCopies()).hasSize(1);
    assertThat(namesInRoot("commit")).hasSize(1);
  }

  @Test
  void onAnIdleTableDeletedRowsGoWhenDeltasRetentionEnds() {
    source.add(oslo);
    sync();
    Location whole = storedCopies().get(0);
    source.add(FakeSource.withDeleted(oslo, 3L));
    Instant deadline = clock.instant().plus(RETENTION);

    Instant due = sync().dueAt().orElseThrow();
    clock.set(due.minusMillis(1));
    sync();
    assertThat(copiesAsOf(instantOf(0))).hasSize(1);
    clock.set(due);
    assertThat(sync().dueAt()).contains(deadline);
    clock.set(deadline);

    assertThat(sync().dueAt()).isEmpty();
    assertThat(storedCopies()).hasSize(1).doesNotContain(whole);
  }

  @Test
  void theRetentionOutranksTheGraceEvenIfNoSyncRanInTime() {
    source.retainFilesFor(Duration.ofMinutes(1)).add(oslo);
    sync();
    source.remove(oslo);
    crashBefore(2, "trifold-step");
    clock.advance(Duration.ofMinutes(1));

    sync();
    assertThat(storedCopies()).isEmpty();
  }

  @Test
  void remembersHowManyCommitsToKeepAndArchivesAppendsToo() {
    source.add(oslo);
    sync();
    keep(4, Duration.ZERO);
    sync();
    settings = Given.settings(OptionalInt.empty(), OptionalInt.empty(), Duration.ZERO);
    for (int i = 0; i < 15; i++) {
      source.add(source.file("oslo", "f" + i));
      sync();
      assertThat(namesInRoot("commit").size()).isBetween(Math.min(i + 2, 4), 6);
    }
    for (TargetAdmin.Kept kept : target(memory).admin().history()) {
      assertThat(copiesAsOf(kept.id())).hasSameSizeAs(source.liveAt(kept.version()));
    }
  }

  @Test
  void theCopiesOfAnAttemptThatNobodyGoesOnWithAreDeletedToo() {
    source.add(oslo);
    sync();
    source.add(lima, pune);
    source.setFooter(
        pune,
        file -> {
          throw TrifoldException.notFound(file.location());
        });
    SyncResult refused = attempt(memory, false);
    assertThat(refused.status()).isEqualTo(SyncResult.Status.REFUSED);
    assertThat(storedCopies()).hasSizeGreaterThan(1);
    assertThat(attempt(memory, false).copied().files()).isZero();

    clock.set(refused.dueAt().orElseThrow());
    attempt(memory, false);

    assertThat(storedCopies()).hasSize(1);
    assertReadsVersion(0);
  }

  @Test
  void aCleanUpThatMissesALiveCopyHasItMadeAgain() {
    keep(1, Duration.ZERO);
    source.add(oslo);
    TargetSync warm = process(memory);
    warm.run(SyncOptions.DEFAULT);
    List<Location> older = storedCopies();
    source.add(source.file("oslo", "b"));
    warm.run(SyncOptions.DEFAULT);
    Location lost =
        storedCopies().stream().filter(copy -> !older.contains(copy)).findAny().orElseThrow();
    memory.delete(List.of(lost));
    source.remove(oslo);

    assertThat(warm.run(SyncOptions.DEFAULT).warnings())
        .singleElement()
        .asString()
        .contains(lost.name(), "written again");
    assertThat(sync().commits()).isZero();
  }
}

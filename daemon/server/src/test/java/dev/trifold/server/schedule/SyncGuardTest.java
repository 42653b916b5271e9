package dev.trifold.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.trifold.error.TrifoldException;
import dev.trifold.job.CopyProgress;
import dev.trifold.server.schedule.Workers.Lane;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.Storage;
import dev.trifold.testing.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncGuardTest {
  private final FakeClock clock = new FakeClock();
  private final StoreHealth store = new StoreHealth("s3://lake", clock);
  private final BulkPermits permits = new BulkPermits(1);
  private final List<CopyProgress> logged = new ArrayList<>();
  private boolean mustStop;

  @ParameterizedTest
  @CsvSource({
    "ROUTINE,32000000,",
    "ROUTINE,32000001,COPY",
    "BULK,32000001,COPY",
    "COPY,4000000000,",
    "COPY,4000000001,BULK_COPY",
    "FIRST,4000000001,BULK_COPY",
    "BULK_COPY,4000000001,"
  })
  void aSyncMovesToTheLaneForItsBytes(Lane lane, long bytes, @Nullable Lane next) {
    SyncGuard guard = guard(lane);
    assertThat(catchThrowable(() -> guard.copied(0, bytes)) != null).isEqualTo(next != null);
    assertThat(guard.nextLane()).isEqualTo(Optional.ofNullable(next));
  }

  @Test
  void theCommitsOfABacklogAddUp() {
    SyncGuard guard = guard(Lane.ROUTINE);
    guard.copied(0, SyncGuard.FEW_BYTES);
    guard.advanced(1, 2, 1);
    assertThatThrownBy(() -> guard.copied(0, 1)).isInstanceOf(TrifoldException.class);
    assertThat(guard.nextLane()).contains(Lane.COPY);
  }

  @Test
  void aLongCopyLeavesTheBulkPermitsToOthersAndIsLoggedNowAndThen() {
    SyncGuard guard = guard(Lane.BULK_COPY);
    guard.advanced(0, 1, BulkGuard.MANY_FILES + 1);
    for (int second = 0; second < 70; second++) {
      guard.copied(second, 100);
      clock.advance(Duration.ofSeconds(1));
    }
    assertThat(permits.tryAcquire(store)).isTrue();
    assertThat(logged)
        .map(CopyProgress::describe)
        .containsExactly(
            "30 bytes of 100 bytes, about 1m 10s left", "60 bytes of 100 bytes, about 40s left");
  }

  @Test
  void aStopEndsTheNextReadOfACopy() {
    SyncGuard guard = guard(Lane.COPY);
    Storage storage = new InterceptedStorage(new MemoryStorage(clock), guard);
    Location file = Location.parse("s3://lake/file");
    storage.write(file, new byte[2]);
    guard.copied(0, 2);
    storage.read(file, 0, 1);
    mustStop = true;
    assertThatThrownBy(() -> storage.read(file, 1, 1)).isInstanceOf(TrifoldException.class);
    assertThat(guard.wasStopped()).isTrue();
  }

  @Test
  void aLongSpliceIsNoHungStore() {
    var stores = new StoreWatch(clock);
    Storage storage = stores.watched(new MemoryStorage(clock));
    storage.splice(
        Location.parse("s3://lake/copy"),
        out -> {
          clock.advance(Duration.ofHours(1));
          assertThat(stores.problems()).isEmpty();
        },
        storage::read);
  }

  private SyncGuard guard(Lane lane) {
    return new SyncGuard(lane, new BulkGuard(permits, store), clock, () -> mustStop, logged::add);
  }
}

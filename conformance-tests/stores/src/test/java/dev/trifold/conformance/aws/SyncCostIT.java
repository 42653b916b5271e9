package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.delta.DeltaProvider;
import dev.trifold.delta.TestTable;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.settings.Environment;
import dev.trifold.spi.Source;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.store.s3.S3Provider;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The exact requests that S3 sees, and bills, for the work that a syncer does most. */
class SyncCostIT extends RelayedStore {
  private final TestTable table = TestTable.create(stores, bucket.resolve("t"));
  private final SyncContext context =
      new SyncContext(stores, ParallelCalls.NONE, Clock.systemUTC());

  @Test
  void anIdlePollIsOneListing() {
    table.append(2);
    Source source = new DeltaProvider().open(table.location(), context);
    Source.Head head = source.poll(Optional.empty());
    requests();

    assertThat(source.poll(Optional.of(head))).isEqualTo(head);
    assertThat(requests()).containsExactly("LIST t/_delta_log/");
  }

  /** Each target's own tests hold its exact storage calls; this shows that S3 adds none. */
  @ParameterizedTest
  @EnumSource(value = Format.class, mode = EnumSource.Mode.EXCLUDE, names = "DELTA")
  void eachStorageCallOfASyncIsOneRequest(Format format) {
    // The first two syncs also probe the store.
    for (int i = 0; i < 2; i++) {
      table.append(1);
      coldSync(stores, format);
    }
    table.append(1);
    requests();

    assertThat(coldSync(stores, format)).contains(Call.CREATE).hasSameSizeAs(requests());
    try (var newProcess = new S3Provider(Environment.ofProcess()).open(relay.settings())) {
      assertThat(coldSync(newProcess, format)).noneMatch(Call::mutates).hasSameSizeAs(requests());
    }
  }

  private List<Call> coldSync(Storage storage, Format format) {
    List<Call> calls = new ArrayList<>();
    var counted =
        new InterceptedStorage(
            storage,
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(Call call, Collection<Location> files, Supplier<T> proceed) {
                calls.add(call);
                return proceed.get();
              }
            });
    SyncResult result =
        Jobs.of(
                table.location(),
                TargetSettings.REMEMBERED,
                new SyncContext(counted, ParallelCalls.NONE, Clock.systemUTC()))
            .open(format.provider())
            .run(SyncOptions.DEFAULT);
    assertThat(result.version()).hasValue(table.version());
    return calls;
  }
}

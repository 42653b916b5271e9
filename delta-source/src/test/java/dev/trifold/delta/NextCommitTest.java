package dev.trifold.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Detail;
import dev.trifold.model.FileChange;
import dev.trifold.model.Position;
import dev.trifold.spi.SourceLog;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.InterceptedStorage;
import dev.trifold.storage.InterceptedStorage.Call;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The commit that is asked for by name while the log is listed. */
class NextCommitTest {
  private static final String READ_OF_NEXT = "READ 00000000000000000001.json";

  private final Location location = Location.parse("s3://lake/trips");
  private final Storage memory = new MemoryStorage(Clock.systemUTC());
  private final CallLog calls = new CallLog(memory);
  private final TestTable table = TestTable.create(memory, location);
  private final Position synced =
      new DeltaProvider()
          .open(location, new SyncContext(memory, ParallelCalls.NONE, Clock.systemUTC()))
          .open(Optional.empty())
          .snapshot(0, Detail.FILES)
          .state()
          .position();

  @Test
  void isReadOnceAndBesideTheListing() {
    List<String> added = table.append(2);
    var together = new CyclicBarrier(2);

    SourceLog log =
        open(
            new ParallelCalls(task -> new Thread(task).start(), 4),
            call ->
                assertThatCode(() -> together.await(1, TimeUnit.MINUTES))
                    .doesNotThrowAnyException());

    assertThat(addedByNext(log)).isEqualTo(added);
    assertThat(calls.take()).containsExactlyInAnyOrder(READ_OF_NEXT, "LIST _delta_log");
  }

  @Test
  void isReadAgainIfItWasReplacedBeforeTheListing() {
    String added = table.append(1).get(0);
    String sameLength = "x" + added.substring(1);
    String other = new String(memory.read(table.commitFile(1)), UTF_8).replace(added, sameLength);

    SourceLog log =
        open(
            ParallelCalls.NONE,
            call -> {
              if (call == Call.LIST) {
                memory.write(table.commitFile(1), other.getBytes(UTF_8));
              }
            });

    assertThat(addedByNext(log)).containsExactly(sameLength);
  }

  @Test
  void isReadAgainIfItIsLarge() {
    List<String> added = table.append(2000);
    assertThat(memory.read(table.commitFile(1))).hasSizeGreaterThan(256 << 10);

    assertThat(addedByNext(open(ParallelCalls.NONE, call -> {}))).isEqualTo(added);
    assertThat(calls.take()).containsExactly(READ_OF_NEXT, "LIST _delta_log", READ_OF_NEXT);
  }

  @Test
  void isReadAgainAfterAnError() {
    List<String> added = table.append(1);
    var failed = new AtomicBoolean();

    SourceLog log =
        open(
            ParallelCalls.NONE,
            call -> {
              if (call == Call.READ && !failed.getAndSet(true)) {
                throw TrifoldException.failed(ErrorCode.INTERNAL_ERROR, "No answer.", "Wait.");
              }
            });

    assertThat(addedByNext(log)).isEqualTo(added);
  }

  @Test
  void needNotExist() {
    assertThat(open(ParallelCalls.NONE, call -> {}).head()).isZero();
    assertThat(calls.take()).containsExactly(READ_OF_NEXT, "LIST _delta_log");
  }

  private SourceLog open(ParallelCalls ioExecutor, Consumer<Call> beforeEachCall) {
    Storage storage =
        new InterceptedStorage(
            calls.storage(),
            new InterceptedStorage.Interceptor() {
              @Override
              public <T> T around(Call call, Collection<Location> files, Supplier<T> proceed) {
                beforeEachCall.accept(call);
                return proceed.get();
              }
            });
    return new DeltaProvider()
        .open(location, new SyncContext(storage, ioExecutor, Clock.systemUTC()))
        .openForNext(synced);
  }

  private List<String> addedByNext(SourceLog log) {
    List<String> paths = new ArrayList<>();
    log.commitsAfter(synced, Detail.FILES)
        .orElseThrow()
        .next()
        .orElseThrow()
        .changes()
        .drain(
            batch ->
                batch.forEach(
                    change -> paths.add(((FileChange.Added) change).file().location().name())));
    return paths;
  }
}

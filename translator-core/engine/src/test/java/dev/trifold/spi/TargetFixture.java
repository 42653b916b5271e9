package dev.trifold.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Detail;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.TableState;
import dev.trifold.storage.CallLog;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import dev.trifold.sync.Progress;
import dev.trifold.sync.SyncOptions;
import dev.trifold.sync.SyncResult;
import dev.trifold.sync.TargetSync;
import dev.trifold.testing.Given;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A target in memory that follows a fake source, and the means to compare the two. */
public abstract class TargetFixture {
  protected final Location table = Location.parse("s3://lake/trips");
  protected final Storage memory = new MemoryStorage(Clock.systemUTC());
  protected final CallLog calls = new CallLog(memory);
  protected final FakeSource source = new FakeSource(table);
  protected final DataFile oslo = source.file("oslo", "a");
  protected final DataFile lima = source.file("lima", "b");
  protected final DataFile pune = source.file("pune", "c");

  Thresholds thresholds = Thresholds.DEFAULT;

  protected TargetFixture() {
    source.findCopiesIn(memory);
  }

  protected abstract TargetProvider provider();

  protected TargetSettings settings() {
    return Given.settings(OptionalInt.empty(), OptionalInt.empty(), Duration.ZERO);
  }

  /** Whether the target takes files with deletion vectors. */
  protected boolean takesVectors() {
    return provider().descriptor().detail() == Detail.STATISTICS;
  }

  protected TargetRef target(Storage storage) {
    return TargetRef.in(
        table,
        provider(),
        settings(),
        new SyncContext(storage, ParallelCalls.NONE, Clock.systemUTC(), thresholds));
  }

  protected TargetAdmin admin() {
    return target(memory).admin();
  }

  /** Syncs as a new process would. */
  protected SyncResult sync() {
    return sync(target(calls.storage()), SyncOptions.DEFAULT);
  }

  protected SyncResult sync(TargetRef target, SyncOptions options) {
    return new TargetSync(source, source.files(), target, List.of()).run(options);
  }

  protected SyncResult syncFully() {
    return sync(
        target(memory), Given.options(true, OptionalLong.empty(), false, true, Progress.NONE));
  }

  /** Syncs, and checks that the target then equals the source's head. */
  protected SyncResult syncAndCompare() {
    SyncResult result = sync();
    assertThat(result.error()).isEmpty();
    assertReadsVersion(source.poll(Optional.empty()).version());
    return result;
  }

  protected void assertReadsVersion(long version) {
    ReadBack back = admin().readBack();
    assertThat(back.position().version()).isEqualTo(version);
    assertThat(back.position())
        .isEqualTo(
            source
                .positionAt(version)
                .checked(true, back.position().leftOut(), back.position().nullPartition()));
    TableState state = source.stateAt(back.position());
    Map<Fingerprint, DataFile> unlisted = new HashMap<>();
    source.liveAt(version).forEach(file -> unlisted.put(Fingerprint.of(file.location()), file));
    back.files().drain(listed -> assertStandsFor(unlisted.remove(listed.source()), listed, state));
    assertThat(unlisted).as("live files that are not listed").isEmpty();
  }

  void assertStandsFor(DataFile file, ReadBack.Listed listed, TableState state) {
    assertThat(file).as("the live file of %s", listed.location()).isNotNull();
    long bytes = source.inspect(state, file, Detail.STATISTICS).corrected().bytes();
    Optional<DeletionVector> deleted = file.deletionVector();
    if (listed.copy().isPresent()) {
      CopyLayout layout = listed.copy().get().layout().apply(state);
      assertThat(source.planCopy(state, file, layout).differences(listed.location())).isEmpty();
      bytes = memory.stat(listed.location()).orElseThrow().bytes();
      deleted =
          deleted.filter(
              vector -> !layout.options().contains(CopyLayout.Option.WITHOUT_DELETED_ROWS));
    }
    assertThat(
            describe(listed.location(), listed.bytes(), listed.partition(), listed.deleted().get()))
        .isEqualTo(
            describe(
                listed.location(),
                bytes,
                provider().shown(state, !listed.partition().isEmpty()).partitionBy().isEmpty()
                    ? List.of()
                    : file.partition(),
                deleted.map(DeletionVector::positions).orElse(LongStream.empty().iterator())));
  }

  /** Every file below a folder. */
  protected List<StoredFile> filesIn(Location folder) {
    return memory.list(folder, "").stream()
        .flatMap(entry -> entry.isFolder() ? filesIn(entry.location()).stream() : Stream.of(entry))
        .toList();
  }

  private static String describe(
      Location file, long bytes, List<Object> partition, PrimitiveIterator.OfLong deleted) {
    List<Long> rows = new ArrayList<>();
    deleted.forEachRemaining((long row) -> rows.add(row));
    return file + " " + bytes + " " + partition + " without " + rows;
  }
}

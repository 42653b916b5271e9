package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.SyncContext;
import dev.trifold.spi.TargetPlace;
import dev.trifold.spi.TargetRef;
import dev.trifold.spi.TargetSettings;
import dev.trifold.storage.Location;
import dev.trifold.storage.MemoryStorage;
import dev.trifold.storage.ParallelCalls;
import dev.trifold.testing.FakeClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;

/** The engine between a fake source and a scripted target, which is synced to version 0. */
abstract class SyncFixture {
  static final TrifoldException UNAVAILABLE =
      new TrifoldException(
          TrifoldException.Kind.TRANSIENT, ErrorCode.STORAGE_ERROR, "The store is away.", "");
  static final TrifoldException DENIED =
      TrifoldException.failed(ErrorCode.ACCESS_DENIED, "Access is denied.", "Allow it.");
  static final TrifoldException REFUSAL =
      TrifoldException.unsupported(ErrorCode.UNSUPPORTED_TYPE, "The type is unknown.", "");
  static final TrifoldException CONFLICT = TrifoldException.conflict("Someone was first.");

  final FakeClock clock = new FakeClock(FakeSource.START);
  final FakeSource source = new FakeSource(Location.parse("s3://lake/trips"));
  final ScriptedTarget target = new ScriptedTarget();
  final List<Publisher> catalogs = new ArrayList<>();
  final DataFile oslo = source.file("oslo", "a");
  final DataFile lima = source.file("lima", "b");
  final DataFile pune = source.file("pune", "c");

  @BeforeEach
  void syncTheFirstVersion() {
    source.add(oslo);
    assertHoldsTheHead(sync());
    target.takeSteps();
  }

  TargetSync open(ScriptedTarget into) {
    var context = new SyncContext(new MemoryStorage(clock), ParallelCalls.NONE, clock);
    return new TargetSync(
        source,
        source.files(),
        TargetRef.in(source.location(), into, TargetSettings.REMEMBERED, context),
        catalogs);
  }

  SyncResult sync() {
    return open(target).run(SyncOptions.DEFAULT);
  }

  /** Adds a catalog, whose steps are like {@code publish 3 to name} and {@code inspect name}. */
  void addCatalog(String name) {
    catalogs.add(
        new Publisher() {
          @Override
          public void publish(Publication publication) {
            target.step("publish " + publication.state().version() + " to " + name);
          }

          @Override
          public void inspect(Publication publication) {
            target.step("inspect " + name);
          }

          @Override
          public String address() {
            return name;
          }

          @Override
          public String entryName(Location table, String format) {
            return table.name();
          }

          @Override
          public Optional<String> unpublish(TargetPlace place, String format) {
            throw new AssertionError("A sync removes no entry.");
          }
        });
  }

  /** The commits that were tried since the steps were last taken. */
  List<String> takeCommits() {
    return target.takeSteps().stream()
        .filter(step -> step.matches("(incremental|snapshot|repair|rebuild) .*"))
        .toList();
  }

  void assertHoldsTheHead(SyncResult result) {
    assertThat(result.error()).isEmpty();
    assertHolds(result, source.poll(Optional.empty()).version());
  }

  void assertHolds(SyncResult result, long version) {
    assertThat(result.version()).hasValue(version);
    assertThat(target.files())
        .containsExactlyInAnyOrderElementsOf(
            source.liveAt(version).stream().map(DataFile::location).toList());
  }
}

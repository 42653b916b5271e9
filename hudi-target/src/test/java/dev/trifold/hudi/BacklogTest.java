package dev.trifold.hudi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.hudi.format.Instants;
import dev.trifold.hudi.readback.HudiReadBack;
import dev.trifold.model.Update;
import dev.trifold.spi.Batching;
import dev.trifold.spi.Target;
import dev.trifold.spi.Target.Mode;
import dev.trifold.spi.TargetAdmin.Kept;
import dev.trifold.spi.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogTest {
  private final Versions table = new Versions().holdingBack();

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 13, 14})
  void everyKeptVersionHasItsOwnInstantAndASkippedOneIsAnError(int keep) {
    table.keeping(keep).churn(1).sync(table.target());
    table.churn(13).sync(table.target());
    List<Kept> history = table.admin().history();
    assertThat(history)
        .extracting(Kept::version)
        .isEqualTo(LongStream.rangeClosed(14 - keep, 13).boxed().toList());
    history.forEach(kept -> assertThat(versionAsOf(kept.id())).isEqualTo(kept.version()));
    String before = Instants.next(table.position(14 - keep).time().minusMillis(1), "");
    assertThatThrownBy(() -> versionAsOf(before)).hasMessageContaining("Cleaner cleaned up");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void aFileThatTheSameBacklogRemovedComesBack(int keep) {
    table.keeping(keep).then("1a").sync(table.target());
    table.then("1b").then("1b", "2c").then("1a", "2c").then("1a").sync(table.target());
    assertThat(table.checkedVersion()).isEqualTo(4);
  }

  @Test
  void aLargeVersionIsCommittedAfterThoseThatAreHeldBack() {
    table.withSmallLogs().then("1a").sync(table.target());
    table.then("1a", "1b").then("1b", "2c", "2d", "2e", "2f").then("2c", "2d", "2e", "2f");
    Target target = table.target();
    Optional<Write.Committed> held =
        table.write(
            target,
            1,
            Mode.INCREMENTAL,
            (write, position) -> ((Batching.Deferrable) write).holdBack(position));
    assertThat(held).isPresent();
    assertThat(table.checkedVersion()).isZero();
    // It is refused, and so never committed.
    table.write(target, 2, Mode.INCREMENTAL, (write, position) -> true);
    assertThat(((Batching) target).flush().orElseThrow().position()).isEqualTo(table.position(1));
    assertThat(table.checkedVersion()).isEqualTo(1);
    table.sync(target);
    assertThat(table.admin().history())
        .hasSize(4)
        .allSatisfy(kept -> assertThat(versionAsOf(kept.id())).isEqualTo(kept.version()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aFileThatIsAddedAgainWithinABacklogKeepsItsNewestSize(int keep) {
    table.keeping(keep).then("1a").sync(table.target());
    Target target = table.target();
    for (int version = 1; version <= 20; version++) {
      var state = table.state(version, Versions.SCHEMA, List.of(Versions.DAY));
      try (Write write =
          target.begin(
              new Update(
                  state,
                  state.version() - 1,
                  "",
                  Update.Effect.CHANGES,
                  Optional::empty,
                  List.of(),
                  Optional.empty()),
              Mode.INCREMENTAL,
              null)) {
        if (version <= 4) {
          write.accept(
              List.of(Versions.added(Versions.locationOf("1a"), 100 - version, List.of(1))));
        }
        assertThat(((Batching.Deferrable) write).holdBack(state.position())).isPresent();
      }
      if (version >= 4) {
        ((Batching) target).flush();
        target.maintain();
        List<Long> sizes = new ArrayList<>();
        table.admin().readBack().files().drain(listed -> sizes.add(listed.bytes()));
        assertThat(sizes).containsExactly(96L);
      }
    }
  }

  private long versionAsOf(String instant) {
    return table.checkedVersion(HudiReadBack.read(table.store(), Optional.of(instant)));
  }
}

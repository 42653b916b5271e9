package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.sync.TargetStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TargetStatusTest extends SyncFixture {
  @Test
  void aCurrentTargetHasNoLagHoweverOldItsCommitIs() {
    clock.advance(Duration.ofDays(30));

    assertThat(status().state()).isEqualTo(State.CURRENT);
    assertThat(status().lag()).isZero();
    assertThat(status().warnings()).isEmpty();
  }

  @Test
  void lagCountsFromTheOldestCommitThatTheTargetLacks() {
    source.waitFor(Duration.ofHours(1));
    Instant oldest = commitNow(lima);
    source.waitFor(Duration.ofMinutes(4));
    source.add(pune);
    clock.set(oldest.plus(Duration.ofMinutes(10)));

    TargetStatus status = status();

    assertThat(status.state()).isEqualTo(State.BEHIND);
    assertThat(status.lag()).hasMinutes(10);
    assertThat(status.sourceVersion()).hasValue(2);
    assertThat(target.takeSteps()).containsExactly("current");
  }

  @Test
  void aWriterWhoseClockIsAheadGivesNoNegativeLag() {
    clock.set(commitNow(lima).minusSeconds(60));

    assertThat(status().state()).isEqualTo(State.BEHIND);
    assertThat(status().lag()).isZero();
  }

  @Test
  void warnsOfVacuumOnceHalfOfTheRetentionIsUsedUp() {
    clock.set(commitNow(lima).plus(Duration.ofHours(84)).minusSeconds(1));
    assertThat(status().warnings()).isEmpty();

    clock.advance(Duration.ofSeconds(1));

    assertThat(status().warnings())
        .singleElement()
        .asString()
        .contains("behind for 84 hours", "168 hours", "VACUUM");
  }

  @Test
  void anOutdatedTargetIsBehindAtTheHead() {
    target.markOutdated();

    assertThat(status().state()).isEqualTo(State.BEHIND);
    assertThat(status().warnings()).singleElement().asString().contains("write it again");
  }

  @Test
  void aTargetThatWasNeverSyncedIsAbsent() {
    TargetStatus status = open(new ScriptedTarget()).status();

    assertThat(status.state()).isEqualTo(State.ABSENT);
    assertThat(status.sourceVersion()).hasValue(0);
  }

  @Test
  void aTableThatWasMadeAgainIsNotTakenForCurrent() {
    source.recreate();
    source.add(lima);

    assertThat(status().state()).isEqualTo(State.FAILED);
    assertThat(status().error()).map(TrifoldException::code).contains("table_recreated");
  }

  @Test
  void asksEveryCatalogAndPublishesToNone() {
    addCatalog("first");
    addCatalog("second");
    target.fail("inspect first", 1, DENIED);

    assertThat(status().warnings()).containsExactly(DENIED.getMessage());
    assertThat(target.takeSteps()).containsExactly("current", "inspect first", "inspect second");
  }

  private Instant commitNow(DataFile file) {
    return source.add(file).poll(Optional.empty()).time();
  }

  private TargetStatus status() {
    return open(target).status();
  }
}

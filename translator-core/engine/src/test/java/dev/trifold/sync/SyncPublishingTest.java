package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.spi.Publisher;
import dev.trifold.sync.SyncResult.Status;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncPublishingTest extends SyncFixture {
  @BeforeEach
  void addCatalogs() {
    addCatalog("first");
    addCatalog("second");
  }

  @Test
  void settlesThenPublishesTheLastCommitAndOnlyThenMaintains() {
    source.add(lima).add(pune);

    sync();

    assertThat(target.takeSteps())
        .containsExactly(
            "current",
            "incremental 1",
            "incremental 2",
            "settle",
            "publish 2 to first",
            "publish 2 to second",
            "maintain");
  }

  @Test
  void publishesACurrentTargetTooButDoesNotMaintainIt() {
    assertThat(sync().status()).isEqualTo(Status.CURRENT);

    assertThat(target.takeSteps())
        .containsExactly("current", "settle", "publish 0 to first", "publish 0 to second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"first", "second"})
  void aCatalogThatLagsPutsOffMaintenanceButNotTheOtherCatalog(String lagging) {
    source.add(lima);
    target.fail("publish 1 to " + lagging, 1, DENIED);

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(result.status()).isEqualTo(Status.SYNCED);
    assertThat(result.catalogError()).contains(DENIED);
    assertThat(target.takeSteps()).endsWith("publish 1 to first", "publish 1 to second");
  }

  @Test
  void reportsTheErrorOfEveryCatalog() {
    target.fail("publish 0 to first", 1, DENIED);
    target.fail("publish 0 to second", 1, UNAVAILABLE);

    SyncResult result = sync();

    assertThat(result.catalogError()).contains(DENIED);
    assertThat(result.warnings()).containsExactly(UNAVAILABLE.getMessage());
  }

  @Test
  void publishesTheCommitsBeforeARefusal() {
    source.add(lima).add(pune);
    target.fail("incremental 2", 1, REFUSAL);
    target.fail("snapshot 2", 1, REFUSAL);

    SyncResult result = sync();

    assertThat(result.status()).isEqualTo(Status.REFUSED);
    assertHolds(result, 1);
    assertThat(target.takeSteps()).containsSubsequence("settle", "publish 1 to first");
  }

  @Test
  void publishesNothingThatIsNotKnownToBeTheNewestCommit() {
    source.add(lima);
    target.fail("settle", 3, UNAVAILABLE);

    assertThat(sync().error()).contains(UNAVAILABLE);
    assertThat(target.takeSteps()).last().isEqualTo("settle");
  }

  @Test
  void neverPublishesAnOutdatedTargetThatCouldNotBeMended() {
    target.markOutdated();
    target.fail("snapshot 0", 1, DENIED);

    sync();

    assertThat(target.takeSteps()).containsExactly("current", "snapshot 0");
    assertThat(open(target).publication()).isEmpty();
  }

  @Test
  void aPublicationFindsOutThatItWasOvertaken() {
    Publisher.Publication held = open(target).publication().orElseThrow();
    assertThat(held.isNewest().getAsBoolean()).isTrue();

    source.add(lima);
    sync();

    assertThat(held.isNewest().getAsBoolean()).isFalse();
  }

  @Test
  void maintenanceThatFailsIsAWarningAndOneThatLosesARaceIsNot() {
    target.fail("maintain", 1, DENIED);
    target.fail("maintain", 1, CONFLICT);

    source.add(lima);
    SyncResult failed = sync();
    source.add(pune);

    assertThat(failed.status()).isEqualTo(Status.SYNCED);
    assertThat(failed.warnings())
        .containsExactly("Clean-up is put off to a later sync: Access is denied.");
    assertThat(sync().warnings()).isEmpty();
  }
}

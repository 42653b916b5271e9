package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.sync.SyncResult.Status;
import dev.trifold.testing.Given;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SyncCatchUpTest extends SyncFixture {
  private static final SyncOptions FULL =
      Given.options(true, OptionalLong.empty(), false, true, Progress.NONE);

  @Test
  void jumpsByOneSnapshotOverALogThatWasCleaned() {
    source.add(lima).remove(oslo).add(pune).cleanLogBefore(2);

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(takeCommits()).containsExactly("snapshot 3");
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void givesOneVersionAsASnapshotIfTheTargetAsksAndReplaysTheRest() {
    source.add(lima).remove(oslo);
    target.fail("incremental 1", 1, TrifoldException.needsSnapshot("The partitioning changed."));

    assertHoldsTheHead(sync());

    assertThat(takeCommits()).containsExactly("incremental 1", "snapshot 1", "incremental 2");
  }

  @Test
  void warnsOfADamagedCommitThatItJumpsOver() {
    source.add(lima).remove(oslo).add(pune).damage(2);

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(takeCommits()).containsExactly("incremental 1", "snapshot 3");
    assertThat(result.warnings())
        .containsExactly(
            "The version after 1 was skipped, and the target went straight to version 3. Commit 2 is damaged.");
  }

  @Test
  void jumpsOverARefusedVersionIfTheHeadCanBeExpressed() {
    source.add(lima).remove(lima);
    target.fail("incremental 1", 1, REFUSAL);

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(takeCommits()).containsExactly("incremental 1", "snapshot 2");
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void repairsWhereItStandsAfterTheLogWasRewrittenAndReplaysTheRest() {
    source.add(lima);
    sync();
    takeCommits();
    source.rollBackTo(0).add(pune).remove(oslo);

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(takeCommits()).containsExactly("repair 1", "incremental 2");
    assertThat(result.warnings())
        .singleElement()
        .asString()
        .contains("has changed since it was synced");
  }

  @Test
  void mendsAnOutdatedTargetThoughTheSourceHasNotMoved() {
    target.markOutdated();

    assertThat(sync().status()).isEqualTo(Status.SYNCED);

    assertThat(takeCommits()).containsExactly("snapshot 0");
    assertThat(sync().status()).isEqualTo(Status.CURRENT);
  }

  @Test
  void mendsAnOutdatedTargetWhereItStandsSoThatItsHistoryHasNoGap() {
    target.markOutdated();
    source.add(lima).add(pune);

    assertHoldsTheHead(sync());

    assertThat(takeCommits()).containsExactly("snapshot 0", "incremental 1", "incremental 2");
  }

  @Test
  void mendsAtTheHeadIfTheVersionThatItHoldsIsGone() {
    target.markOutdated();
    source.add(lima).add(pune);
    target.fail(
        "snapshot 0", 1, TrifoldException.failed(ErrorCode.VERSION_UNAVAILABLE, "It is gone.", ""));

    assertHoldsTheHead(sync());

    assertThat(takeCommits()).containsExactly("snapshot 0", "snapshot 2");
  }

  @Test
  void repairsADamagedTargetOnceAndSaysWhy() {
    source.add(lima);
    target.fail("current", 2, TrifoldException.damagedTarget("A file is lost.", null));

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(takeCommits()).containsExactly("repair 1");
    assertThat(result.warnings()).singleElement().asString().startsWith("A file is lost.");

    target.fail("current", 2, TrifoldException.damagedTarget("A file is lost.", null));
    target.fail("repair 1", 9, TrifoldException.damagedTarget("It is lost again.", null));
    assertThat(sync().error()).map(TrifoldException::code).contains("target_damaged");
    assertThat(takeCommits()).containsExactly("repair 1");
  }

  @Test
  void onlyAFullSyncDiscardsWhatAnotherWriterChanged() {
    source.add(lima);
    target.fail(
        "current",
        2,
        new TrifoldException(
            TrifoldException.Kind.DAMAGED_TARGET, ErrorCode.FOREIGN_COMMIT, "Not ours.", ""));

    assertThat(sync().error()).map(TrifoldException::code).contains("foreign_commit");
    assertThat(takeCommits()).isEmpty();

    assertHoldsTheHead(open(target).run(FULL));
    assertThat(takeCommits()).containsExactly("rebuild 1");
  }

  @Test
  void notEvenAFullSyncBuildsOverATableThatIsNotOurs() {
    target.fail("current", 1, TrifoldException.failed(ErrorCode.FOREIGN_TABLE, "Not ours.", ""));

    assertThat(open(target).run(FULL).error())
        .map(TrifoldException::code)
        .contains("foreign_table");
    assertThat(takeCommits()).isEmpty();
  }
}

package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SyncLimitTest extends SyncFixture {
  @Test
  void aSyncOfTooManyFilesWritesNothingAndAnUnlimitedOneTakesOver() {
    open(target).run(SyncOptions.DEFAULT);
    source.add(source.file("lima", "y"), source.file("lima", "z"));

    SyncResult deferred =
        open(target).run(SyncOptions.DEFAULT.within(new SyncLimit(1, 10, 10, 10)));

    assertThat(deferred.error().orElseThrow().code()).isEqualTo("deferred");
    assertThat(deferred.commits()).isZero();
    assertThat(
            open(target).run(SyncOptions.DEFAULT.within(new SyncLimit(2, 10, 10, 10))).filesAdded())
        .isEqualTo(2);
  }

  @Test
  void aLongBacklogIsDeferredBeforeItsFirstCommit() {
    source.add(source.file("lima", "a"));
    open(target).run(SyncOptions.DEFAULT);
    source.add(source.file("lima", "b")).add(source.file("lima", "c"));

    SyncResult deferred =
        open(target).run(SyncOptions.DEFAULT.within(new SyncLimit(10, 1, 10, 10)));

    assertThat(deferred.error().orElseThrow().code()).isEqualTo("deferred");
    assertThat(deferred.commits()).isZero();
  }
}

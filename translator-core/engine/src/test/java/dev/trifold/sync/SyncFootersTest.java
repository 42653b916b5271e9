package dev.trifold.sync;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.DataFile;
import dev.trifold.model.Hazard;
import dev.trifold.model.Type;
import dev.trifold.spi.FakeSource;
import dev.trifold.spi.Thresholds;
import dev.trifold.testing.Given;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyncFootersTest extends SyncFixture {
  private static final SyncOptions NO_FOOTERS =
      Given.options(false, OptionalLong.empty(), false, false, Progress.NONE);

  @Test
  void opensTheFooterOfEachNewFileOnce() {
    source.takeOpened();
    List<DataFile> many = filesNamed("f", 700);
    source.add(lima).commit("WRITE", many, List.of(oslo)).add(pune);

    assertHoldsTheHead(sync());

    assertThat(source.takeOpened())
        .containsExactlyElementsOf(
            Stream.of(List.of(lima), many, List.of(pune))
                .flatMap(List::stream)
                .map(DataFile::location)
                .toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 17, 255, 256, 699})
  void refusesTheOneOddFileOfACommitWhereverItStands(int place) {
    List<DataFile> many = filesNamed("f", 700);
    source.commit("WRITE", many, List.of());
    makeOdd(many.get(place));

    SyncResult result = sync();

    assertThat(result.status()).isEqualTo(SyncResult.Status.REFUSED);
    assertHolds(result, 0);
  }

  @Test
  void checksTheLiveFilesOnceAfterSyncsThatOpenedNoFooter() {
    source.takeOpened();
    source.add(lima);
    assertHoldsTheHead(open(target).run(NO_FOOTERS));
    assertThat(source.takeOpened()).isEmpty();

    assertHoldsTheHead(sync());
    assertThat(source.takeOpened()).containsExactly(oslo.location(), lima.location());

    assertThat(sync().status()).isEqualTo(SyncResult.Status.CURRENT);
    assertThat(source.takeOpened()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"FILE_MISSING", "OBJECT_ARCHIVED", "DATA_FILE_DAMAGED", "UNSUPPORTED_STORE"})
  void sharesNoFileUnseen(ErrorCode cause) {
    source.add(lima).add(pune);
    failFooter(lima, TrifoldException.failed(cause, "It cannot be opened.", ""));

    SyncResult result = sync();

    assertThat(result.status()).isEqualTo(SyncResult.Status.REFUSED);
    assertThat(result.error().orElseThrow().getMessage())
        .contains("It cannot be opened.", "--no-footers");
    assertHolds(result, 0);
    assertHoldsTheHead(open(target).run(NO_FOOTERS));
  }

  @Test
  void takesAMissingFileOfAnEarlierVersionForVacuumedAndSkipsThatVersion() {
    source.add(lima).commit("OPTIMIZE", List.of(pune), List.of(lima));
    failFooter(lima, TrifoldException.notFound(lima.location()));

    SyncResult result = sync();

    assertHoldsTheHead(result);
    assertThat(takeCommits()).containsExactly("snapshot 2");
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void commitsNothingIfTheStoreDeniesAFile() {
    source.add(lima);
    failFooter(lima, DENIED);

    SyncResult result = sync();

    assertThat(result.error()).contains(DENIED);
    assertHolds(result, 0);
  }

  @Test
  void judgesEveryFileAgainWhenAColumnThatSomeHoldEntersTheSchema() {
    var hidden =
        new Hazard(Hazard.Kind.UNKNOWN_COLUMN, "at", Map.of(List.of("at"), OptionalInt.empty()));
    source.add(lima).setFooter(lima, file -> List.of(hidden));
    source.define(columnsWith("new"), List.of(FakeSource.CITY)).add();
    assertHoldsTheHead(sync());
    assertThat(takeCommits()).containsExactly("incremental 1", "incremental 2");

    makeOdd(lima);
    source.define(columnsWith("AT"), List.of(FakeSource.CITY)).add();

    SyncResult result = sync();
    assertThat(result.status()).isEqualTo(SyncResult.Status.REFUSED);
    assertHolds(result, 2);
  }

  @Test
  void triesTheFilesThatWereRefusedBeforeAllOthersAtTheNextCommit() {
    List<DataFile> many = filesNamed("f", 3000);
    source.commit("WRITE", many, List.of());
    makeOdd(many.get(2900));
    TargetSync warm = open(new ScriptedTarget());
    assertThat(warm.run(SyncOptions.DEFAULT).status()).isEqualTo(SyncResult.Status.REFUSED);
    source.takeOpened();

    source.add(lima);
    assertThat(warm.run(SyncOptions.DEFAULT).status()).isEqualTo(SyncResult.Status.REFUSED);
    assertThat(source.takeOpened()).hasSizeLessThanOrEqualTo(Thresholds.DEFAULT.filesPerBatch());

    source.remove(many.get(2900));
    assertThat(warm.run(SyncOptions.DEFAULT).filesAdded()).isEqualTo(3001);
  }

  private static List<Type.Field> columnsWith(String name) {
    return List.of(FakeSource.ID, FakeSource.CITY, Type.Field.of(name, Type.Simple.TIMESTAMP));
  }

  private List<DataFile> filesNamed(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> source.file("oslo", prefix + i)).toList();
  }

  private void makeOdd(DataFile file) {
    source.setFooter(file, any -> List.of(new Hazard(Hazard.Kind.MILLISECONDS, "id")));
  }

  private void failFooter(DataFile file, TrifoldException error) {
    source.setFooter(
        file,
        any -> {
          throw error;
        });
  }
}

package dev.trifold.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.model.ColumnStats;
import dev.trifold.model.DataFile;
import dev.trifold.model.Fingerprint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Makes random commits to a fake source, on files whose values it knows. One city holds nearly all
 * files, and the first and last by name hold one or two. Deletion vectors grow and shrink, and
 * their statistics describe either the whole file or only the rows that are left. The column is
 * declared NOT NULL, and holds nulls.
 */
final class RandomHistory {
  private static final int ROWS = 4;

  private final FakeSource source;
  private final Random random;
  private final boolean vectors;
  private final boolean falseSizes;
  private final Map<Fingerprint, List<Long>> values = new HashMap<>();
  private final List<DataFile> live = new ArrayList<>();
  private final List<DataFile> removed = new ArrayList<>();

  RandomHistory(FakeSource source, Random random, boolean vectors, boolean falseSizes) {
    source.define(List.of(FakeSource.NOT_NULL_ID, FakeSource.CITY), List.of(FakeSource.CITY));
    this.falseSizes = falseSizes;
    this.source = source;
    this.random = random;
    this.vectors = vectors;
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  void append(int files) {
    List<DataFile> added = new ArrayList<>();
    for (int i = 0; i < files; i++) {
      DataFile file =
          source.file(
              i == 0 ? "zug" : i == 1 ? "aden" : "oslo",
              "part-%05d-%x".formatted(values.size(), random.nextLong()));
      values.put(
          Fingerprint.of(file.location()),
          Stream.generate(() -> oneIn(3) ? null : Long.valueOf(random.nextInt(2)))
              .limit(ROWS)
              .toList());
      if (falseSizes) {
        source.setTrueSize(file, 1 + random.nextInt(999));
      }
      // As after a clone or a restore, a target may meet a file first with its vector.
      added.add(described(file, vectors && files < 100 && oneIn(2) ? someRows() : List.of(), true));
    }
    live.addAll(added);
    source.commit("WRITE", added, List.of());
  }

  void commitAnything() {
    // Often among the first few, so that one file meets many changes.
    int some = random.nextInt(Math.max(1, oneIn(2) ? live.size() : Math.min(3, live.size())));
    if (live.size() < 100 && oneIn(25)) {
      source.replace().commit("CREATE OR REPLACE TABLE", List.of(), List.copyOf(live));
      live.clear();
      return;
    }
    switch (live.isEmpty() ? 0 : random.nextInt(vectors ? 10 : 5)) {
      case 0, 1 -> append(1 + random.nextInt(6));
      case 2 -> {
        List<DataFile> gone =
            live.subList(live.size() - 1 - random.nextInt(Math.min(6, live.size())), live.size());
        source.commit("DELETE", List.of(), List.copyOf(gone));
        removed.addAll(gone);
        gone.clear();
      }
      case 3 -> {
        List<DataFile> back = removed.isEmpty() ? List.of() : List.of(removed.remove(0));
        live.addAll(back);
        source.commit("RESTORE", back, List.of());
      }
      case 4 -> {
        DataFile file = live.get(some);
        boolean plain = file.deletionVector().isEmpty() || oneIn(2);
        source.commit(
            "DELETE",
            List.of(),
            List.of(plain ? FakeSource.withDeleted(file, 99L) : described(file, List.of(), false)));
      }
      default -> {
        live.set(some, described(live.get(some), someRows(), !oneIn(3)));
        source.commit("", List.of(live.get(some)), List.of());
      }
    }
  }

  /** No filter that a live value passes may skip its file. */
  void assertClaimsHold(ReadBack target) {
    target.files().drain(file -> assertClaimsHold(file, target.required().contains("id")));
  }

  private void assertClaimsHold(ReadBack.Listed file, boolean required) {
    ColumnStats claimed = file.stats().getOrDefault("id", ColumnStats.UNKNOWN);
    List<Long> deleted = new ArrayList<>();
    file.deleted().get().forEachRemaining((long row) -> deleted.add(row));
    List<Long> left = valuesLeft(file.source(), deleted);
    long nulls = left.stream().filter(Objects::isNull).count();
    assertThat(required && nulls > 0)
        .as("a required column has nulls in %s", file.location())
        .isFalse();
    boolean holds =
        left.stream()
            .filter(Objects::nonNull)
            .allMatch(
                value ->
                    (claimed.lower() == null || (Long) claimed.lower() <= value)
                        && (claimed.upper() == null || value <= (Long) claimed.upper()));
    if (claimed.nulls() != null) {
      holds &=
          deleted.isEmpty()
              ? claimed.nulls() == nulls
              : (claimed.nulls() > 0 || nulls == 0)
                  && (claimed.nulls() < ROWS || nulls == left.size());
    }
    assertThat(holds).as("%s claims %s of %s", file.location(), claimed, left).isTrue();
  }

  private List<Long> someRows() {
    return LongStream.range(1, ROWS).filter(row -> oneIn(2)).boxed().toList();
  }

  private DataFile described(DataFile file, List<Long> deleted, boolean tight) {
    List<Long> counted = valuesLeft(Fingerprint.of(file.location()), tight ? deleted : List.of());
    List<Long> sorted = counted.stream().filter(Objects::nonNull).sorted().toList();
    long nulls = counted.size() - sorted.size();
    var stats =
        new ColumnStats(
            sorted.isEmpty() ? null : sorted.get(0),
            sorted.isEmpty() ? null : sorted.get(sorted.size() - 1),
            deleted.isEmpty() || nulls == 0 || nulls == ROWS ? Long.valueOf(nulls) : null);
    var plain =
        new DataFile(
            file.location(),
            file.bytes(),
            OptionalLong.of(ROWS),
            file.partition(),
            List.of(stats, ColumnStats.UNKNOWN),
            Optional.empty());
    return deleted.isEmpty() ? plain : FakeSource.withDeleted(plain, deleted.toArray(Long[]::new));
  }

  private List<Long> valuesLeft(Fingerprint file, List<Long> deleted) {
    return IntStream.range(0, ROWS)
        .filter(row -> !deleted.contains((long) row))
        .mapToObj(values.get(file)::get)
        .toList();
  }
}

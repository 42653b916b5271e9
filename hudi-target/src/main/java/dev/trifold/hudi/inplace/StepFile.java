package dev.trifold.hudi.inplace;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.CountedLog;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiJson;
import dev.trifold.hudi.format.StoredPosition;
import dev.trifold.model.Position;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A step's line in the commit log, apart from its position. */
record StepFile(
    long number,
    Step.Kind kind,
    List<String> partitioning,
    int keep,
    String floor,
    List<Step.Commit> commits,
    int adds,
    List<CountedLog> carried,
    String slice,
    String formerSlice,
    long openedAt,
    long baseBytes,
    String cutoff,
    long appends,
    long entries,
    List<FileChecksum> logs,
    List<CountedLog> archived,
    List<Slice.Draft> draft,
    List<String> discard) {

  /** What a step's file holds after its line. The log is empty if it carries none. */
  static final class Contents {
    static final Contents NONE = new Contents(List.of());

    final byte[] log;
    final List<byte[]> commits;

    Contents(List<byte[]> commits) {
      this(new byte[0], commits);
    }

    Contents(byte[] log, List<byte[]> commits) {
      this.log = log;
      this.commits = commits;
    }

    static Contents read(CommitLog steps, Step step) {
      List<byte[]> all =
          steps.readCarried(
              step.number(),
              Stream.concat(
                      step.carried().map(CountedLog::file).stream(),
                      step.added().stream().map(Step.Commit::file))
                  .toList());
      return step.carried().isPresent()
          ? new Contents(all.get(0), all.subList(1, all.size()))
          : new Contents(all);
    }

    List<byte[]> inOrder() {
      return Stream.concat(Stream.of(log), commits.stream()).toList();
    }
  }

  static ObjectNode lineOf(Step step) {
    Slice slice = step.slice();
    return HudiJson.treeOf(
        new StepFile(
            step.number(),
            step.kind(),
            step.partitioning(),
            step.keep(),
            step.floor(),
            step.commits(),
            step.adds(),
            step.carried().stream().toList(),
            slice.id(),
            slice.former(),
            slice.openedAt(),
            slice.baseBytes(),
            slice.cutoff(),
            slice.appends(),
            slice.entries(),
            slice.recent(),
            slice.archived(),
            step.draft().stream().toList(),
            step.discard()),
        step.position());
  }

  static Step read(HudiFolder hoodie, long number) {
    return new CommitLog(hoodie)
        .read(
            number,
            line -> {
              HudiErrors.requireKnownFormat(
                  StoredPosition.formatOf(line), hoodie.paths().claim(number));
              Step step =
                  HudiJson.recordOf(migrated(line), StepFile.class).toStep(StoredPosition.of(line));
              if (step.number() != number || step.from(step.floor()).isEmpty()) {
                throw new IOException("it contradicts itself");
              }
              return step;
            });
  }

  /** Before format 3, a step was a commit, and no log was set apart as archived. */
  private static ObjectNode migrated(ObjectNode line) {
    long format = StoredPosition.formatOf(line);
    if (format < 2) {
      line.put("entries", Slice.UNCOUNTED);
    }
    if (format < 3) {
      line.put("adds", line.path("kind").asText().equals(Step.Kind.COMPACTION.name()) ? 0 : 1);
      line.put("appends", line.path("number").asLong() - line.path("openedAt").asLong());
      line.set("cutoff", line.required("floor"));
      List.of("carried", "archived", "draft").forEach(line::putArray);
    }
    return line;
  }

  private Step toStep(Position position) {
    return new Step(
        number,
        kind,
        position,
        partitioning,
        keep,
        floor,
        commits,
        Objects.checkIndex(adds, commits.size() + 1),
        carried.stream().findFirst(),
        new Slice(
            slice, formerSlice, openedAt, baseBytes, cutoff, appends, logs, entries, archived),
        draft.stream().findFirst(),
        discard);
  }
}

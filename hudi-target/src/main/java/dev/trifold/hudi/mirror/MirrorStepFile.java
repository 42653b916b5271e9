package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.hudi.commitlog.CommitLog;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiJson;
import dev.trifold.hudi.format.StoredPosition;
import dev.trifold.model.Position;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A step's line in the commit log, apart from its position. */
record MirrorStepFile(
    @JsonProperty(MirrorCommitFile.FORMAT_FIELD) int format,
    long number,
    MirrorStep.Kind kind,
    int keep,
    String table,
    String leftOut,
    boolean wantsPartitions,
    List<String> partitionBy,
    long entries,
    List<FileChecksum> index,
    String swept,
    String floor,
    String closed,
    List<StoredCommit> commits,
    long crc) {
  private static final long NOT_YET = -1;

  /** Times are in milliseconds. */
  record StoredCommit(
      @JsonUnwrapped FileChecksum file,
      long version,
      boolean retires,
      String removed,
      long madeAt,
      long flooredAt) {
    static StoredCommit of(MirrorStep.Commit commit) {
      return new StoredCommit(
          commit.file(),
          commit.version(),
          commit.retires(),
          commit.removed(),
          commit.madeAt().toEpochMilli(),
          commit.flooredAt().map(Instant::toEpochMilli).orElse(NOT_YET));
    }

    MirrorStep.Commit toCommit() {
      return new MirrorStep.Commit(
          file,
          version,
          retires,
          removed,
          Instant.ofEpochMilli(madeAt),
          flooredAt == NOT_YET ? Optional.empty() : Optional.of(Instant.ofEpochMilli(flooredAt)));
    }
  }

  static ObjectNode lineOf(MirrorStep step) {
    MirrorStep.Contents contents = step.contents();
    return HudiJson.treeOf(
        new MirrorStepFile(
            MirrorCommitFile.FORMAT,
            step.number(),
            step.kind(),
            step.keep(),
            contents.table(),
            contents.leftOut(),
            contents.layout().wantsPartitions(),
            step.partitions().columns(),
            contents.index().entries(),
            contents.index().parts(),
            step.marks().swept(),
            step.marks().floor(),
            step.marks().closed(),
            step.commits().stream().map(StoredCommit::of).toList(),
            checksumOf(step)),
        contents.position());
  }

  static MirrorStep read(HudiFolder hoodie, long number) {
    return new CommitLog(hoodie)
        .read(
            number,
            line -> {
              long format = line.required(MirrorCommitFile.FORMAT_FIELD).asLong();
              if (format > MirrorCommitFile.FORMAT) {
                throw HudiErrors.newerFormat(format, hoodie.paths().claim(number), "hudi-mirror");
              }
              if (format < 2) {
                line.findParents("retires")
                    .forEach(commit -> ((ObjectNode) commit).put("removed", ""));
              }
              if (format < 3) {
                line.put("wantsPartitions", false).putArray("partitionBy");
              }
              MirrorStepFile stored = HudiJson.recordOf(line, MirrorStepFile.class);
              MirrorStep step = stored.toStep(StoredPosition.of(line));
              if (step.number() != number || stored.crc != checksumOf(step)) {
                throw new IOException("it contradicts itself");
              }
              return step;
            });
  }

  private MirrorStep toStep(Position position) {
    return new MirrorStep(
        number,
        kind,
        keep,
        new MirrorStep.Contents(
            position,
            table,
            leftOut,
            new CopyIndex.Stored(entries, index),
            new MirrorStep.Layout(wantsPartitions, new MirrorPartitions(partitionBy))),
        new MirrorStep.Marks(swept, floor, closed),
        commits.stream().map(StoredCommit::toCommit).toList());
  }

  /** Of the fields by which clean-up deletes, and which no other file confirms. */
  private static long checksumOf(MirrorStep step) {
    MirrorStep.Marks marks = step.marks();
    String text =
        String.join(
            " ",
            marks.swept(),
            marks.floor(),
            marks.closed(),
            step.contents().leftOut(),
            Long.toString(step.contents().position().version()),
            Long.toString(step.contents().index().entries()),
            Integer.toString(step.contents().index().parts().size()),
            Integer.toString(step.commits().size()));
    return FileChecksum.of("", text.getBytes(UTF_8)).checksum();
  }
}

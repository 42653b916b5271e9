package dev.trifold.hudi.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.copies.CopyIndex;
import dev.trifold.hudi.copies.MirrorCommitFile;
import dev.trifold.hudi.format.CommitFile;
import dev.trifold.hudi.format.FileChecksum;
import dev.trifold.hudi.format.HudiErrors;
import dev.trifold.hudi.format.HudiFolder;
import dev.trifold.hudi.format.HudiJson;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A step as it is stored: one line of JSON, and then the content of the commit that it adds. */
final class MirrorStepFile {
  private static final long NOT_YET = -1;

  private MirrorStepFile() {}

  static byte[] encode(MirrorStep step, byte[] commit) {
    byte[] line = HudiJson.write(json -> write(step, json));
    return ByteBuffer.allocate(line.length + 1 + commit.length)
        .put(line)
        .put((byte) '\n')
        .put(commit)
        .array();
  }

  /** Reads only the first line, since the commit may name very many files. */
  static MirrorStep read(HudiFolder hoodie, long number) {
    Location file = hoodie.paths().claim(number);
    try (JsonParser json = HudiJson.parser(hoodie.storage().open(file))) {
      json.nextToken();
      var fields = new HudiJson.Fields(json);
      long format = fields.number(MirrorCommitFile.FORMAT_FIELD);
      if (format > MirrorCommitFile.FORMAT) {
        throw HudiErrors.newerFormat(format, file, "hudi-mirror");
      }
      MirrorStep step = stepOf(fields);
      if (step.number() != number || fields.number("crc") != checksumOf(step)) {
        throw HudiErrors.damaged(file, null);
      }
      return step;
    } catch (IOException | IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw HudiErrors.damaged(file, e);
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.NOT_FOUND ? HudiErrors.missing(file) : e;
    }
  }

  static byte[] readCommit(HudiFolder hoodie, MirrorStep step) {
    Location file = hoodie.paths().claim(step.number());
    FileChecksum commit = step.newest().file();
    byte[] whole;
    try {
      whole = hoodie.storage().read(file);
    } catch (TrifoldException e) {
      throw e.kind() == TrifoldException.Kind.NOT_FOUND ? HudiErrors.lostRace() : e;
    }
    byte[] content =
        Arrays.copyOfRange(whole, (int) Math.max(0, whole.length - commit.bytes()), whole.length);
    if (!commit.matches(content)) {
      throw HudiErrors.damaged(file, null);
    }
    return content;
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

  private static void write(MirrorStep step, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeNumberField(MirrorCommitFile.FORMAT_FIELD, MirrorCommitFile.FORMAT);
    json.writeNumberField("number", step.number());
    json.writeStringField("kind", step.kind().name());
    json.writeNumberField("keep", step.keep());
    CommitFile.writePosition(step.contents().position(), json);
    json.writeStringField("table", step.contents().table());
    json.writeStringField("leftOut", step.contents().leftOut());
    json.writeNumberField("entries", step.contents().index().entries());
    json.writeArrayFieldStart("index");
    for (FileChecksum part : step.contents().index().parts()) {
      part.startObject(json);
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeStringField("swept", step.marks().swept());
    json.writeStringField("floor", step.marks().floor());
    json.writeStringField("closed", step.marks().closed());
    json.writeArrayFieldStart("commits");
    for (MirrorStep.Commit commit : step.commits()) {
      commit.file().startObject(json);
      json.writeNumberField("version", commit.version());
      json.writeBooleanField("retires", commit.retires());
      json.writeStringField("removed", commit.removed());
      json.writeNumberField("madeAt", commit.madeAt().toEpochMilli());
      json.writeNumberField(
          "flooredAt", commit.flooredAt().map(Instant::toEpochMilli).orElse(NOT_YET));
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeNumberField("crc", checksumOf(step));
    json.writeEndObject();
  }

  private static MirrorStep stepOf(HudiJson.Fields fields) throws IOException {
    List<FileChecksum> parts = new ArrayList<>();
    for (HudiJson.Fields part : fields.objects("index")) {
      parts.add(FileChecksum.of(part));
    }
    List<MirrorStep.Commit> commits = new ArrayList<>();
    for (HudiJson.Fields commit : fields.objects("commits")) {
      long flooredAt = commit.number("flooredAt");
      commits.add(
          new MirrorStep.Commit(
              FileChecksum.of(commit),
              commit.number("version"),
              Boolean.parseBoolean(commit.text("retires")),
              fields.number(MirrorCommitFile.FORMAT_FIELD) > 1 ? commit.text("removed") : "",
              Instant.ofEpochMilli(commit.number("madeAt")),
              flooredAt == NOT_YET
                  ? Optional.empty()
                  : Optional.of(Instant.ofEpochMilli(flooredAt))));
    }
    return new MirrorStep(
        fields.number("number"),
        MirrorStep.Kind.valueOf(fields.text("kind")),
        (int) fields.number("keep"),
        new MirrorStep.Contents(
            CommitFile.positionOf(fields),
            fields.text("table"),
            fields.text("leftOut"),
            new CopyIndex.Stored(fields.number("entries"), parts)),
        new MirrorStep.Marks(fields.text("swept"), fields.text("floor"), fields.text("closed")),
        commits);
  }
}

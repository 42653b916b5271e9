package dev.trifold.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.util.Arrays;
import java.util.List;

/** Each call that a target makes to its store, with the answer that it relies on. */
final class StoreTrials {
  private static final byte[] FIRST = "first".getBytes(UTF_8);
  private static final byte[] SECOND = "the second".getBytes(UTF_8);

  /** More than S3's least part, so that the upload has two. */
  private static final int PART_BYTES = 6 << 20;

  private final Storage storage;
  private final Location scratch;

  StoreTrials(Storage storage, Location scratch) {
    this.storage = storage;
    this.scratch = scratch;
  }

  /** Leaves its files. Returns whether it could write at all. */
  boolean run(Trial.Listener report) {
    if (!report.attempt(
        "write",
        "write in " + scratch.parent().display(),
        () -> storage.write(scratch.resolve("a"), FIRST))) {
      return false;
    }
    report.attempt("read_back", "read and list a new file at once", this::readBack);
    report.attempt("create_if_absent", "create a file only if it is absent", this::createIfAbsent);
    report.attempt(
        "replace_if_unchanged", "replace a file only if it is unchanged", this::replaceIfUnchanged);
    report.attempt("upload_in_parts", "upload a file in parts, as copies do", this::uploadInParts);
    return true;
  }

  private void readBack() {
    Location file = scratch.resolve("b");
    require(storage.stat(file).isEmpty(), "shows a file that was never written");
    storage.write(file, SECOND);
    require(
        Arrays.equals(storage.read(file, 4, 3), "sec".getBytes(UTF_8)),
        "gives other bytes than were written");
    require(
        storage.list(scratch, "a").stream().map(StoredFile::name).toList().equals(List.of("b")),
        "does not list a new file at once");
  }

  private void createIfAbsent() {
    Location file = scratch.resolve("c");
    require(storage.createIfAbsent(file, FIRST), "refuses to create a file that is absent");
    require(
        !storage.createIfAbsent(file, SECOND) && Arrays.equals(storage.read(file), FIRST),
        "creates a file that exists");
  }

  private void replaceIfUnchanged() {
    Location file = scratch.resolve("a");
    StoredFile seen = storage.stat(file).orElseThrow(() -> TrifoldException.notFound(file));
    require(
        storage.replaceIfUnchanged(seen, SECOND), "refuses to replace a file that is unchanged");
    require(!storage.replaceIfUnchanged(seen, FIRST), "replaces a file that has changed");
  }

  private void uploadInParts() {
    Location source = scratch.resolve("d");
    Location copy = scratch.resolve("e");
    storage.write(source, new byte[PART_BYTES]);
    storage.splice(
        copy,
        out -> {
          out.copy(source, 0, PART_BYTES);
          out.write(FIRST);
        },
        storage::read);
    require(
        Arrays.equals(storage.read(copy, PART_BYTES, FIRST.length + 1), FIRST),
        "joins the parts wrongly");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw TrifoldException.failed(
          ErrorCode.STORAGE_ERROR,
          "The store " + otherwise + ".",
          "Keep the targets in another store, with --output.");
    }
  }
}

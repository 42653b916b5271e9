package dev.trifold.iceberg.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.Advice;
import dev.trifold.error.ErrorCode;
import dev.trifold.error.Fix;
import dev.trifold.error.TrifoldException;
import dev.trifold.spi.SyncContext;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a table's current metadata file. A folder may hold files of commits that failed, so only
 * the version hint, the user or a catalog can name it.
 *
 * @param given stands in for the version hint
 */
record MetadataPointer(Location table, Optional<Supplier<Location>> given, SyncContext context) {
  static final String FOLDER = "metadata";

  private static final String SUFFIX = ".metadata.json";
  private static final List<String> SUFFIXES = List.of(SUFFIX, ".gz" + SUFFIX, SUFFIX + ".gz");
  private static final Pattern NUMBERED =
      Pattern.compile("v([0-9]{1,18})\\..*|([0-9]{1,18})-[0-9a-f]{8}-.*");
  private static final int MAX_HINT_BYTES = 1024;

  /** A writer deletes the hint before it puts the next one there. */
  private static final Duration WAIT_FOR_HINT = Duration.ofMillis(200);

  static Location hintOf(Location table) {
    return table.resolve(FOLDER + "/version-hint.text");
  }

  static boolean isMetadataFile(String name) {
    return SUFFIXES.stream().anyMatch(name::endsWith);
  }

  static boolean hasMetadata(Storage storage, Location table) {
    return storage.list(table.resolve(FOLDER), "").stream()
        .anyMatch(file -> isMetadataFile(file.name()));
  }

  /** Writers number their metadata files, as in v7 or 00007. */
  static OptionalLong numberOf(String name) {
    Matcher parts = NUMBERED.matcher(name);
    return parts.matches()
        ? OptionalLong.of(
            Long.parseLong(Objects.requireNonNullElse(parts.group(1), parts.group(2))))
        : OptionalLong.empty();
  }

  StoredFile current() {
    if (given.isPresent()) {
      return existing(given.get().get());
    }
    String hint = hint().or(this::hintAfterAWait).orElseThrow(this::noPointer);
    if (!hint.matches("[0-9]{1,18}")) {
      String name = hint.substring(hint.lastIndexOf('/') + 1);
      return existing(table.resolve(FOLDER).resolve(isMetadataFile(name) ? name : name + SUFFIX));
    }
    // The file is the commit. Its writer may have died before it changed the hint.
    long number = Long.parseLong(hint);
    Optional<StoredFile> newest = Optional.empty();
    for (Optional<StoredFile> next = numbered(number + 1);
        next.isPresent();
        next = numbered(++number + 1)) {
      newest = next;
    }
    long hinted = number;
    return newest
        .or(() -> numbered(hinted))
        .orElseThrow(() -> missing(table.resolve(FOLDER).resolve("v" + hinted + SUFFIX)));
  }

  private Optional<StoredFile> numbered(long number) {
    return SUFFIXES.stream()
        .flatMap(
            suffix ->
                context
                    .storage()
                    .stat(table.resolve(FOLDER).resolve("v" + number + suffix))
                    .stream())
        .findFirst();
  }

  private StoredFile existing(Location file) {
    return context.storage().stat(file).orElseThrow(() -> missing(file));
  }

  private Optional<String> hint() {
    try {
      return Optional.of(
              new String(context.storage().read(hintOf(table), 0, MAX_HINT_BYTES), UTF_8).strip())
          .filter(text -> !text.isEmpty());
    } catch (TrifoldException e) {
      if (e.kind() != TrifoldException.Kind.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Optional<String> hintAfterAWait() {
    if (!hasMetadata(context.storage(), table)) {
      throw TrifoldException.failed(
          ErrorCode.TABLE_MISSING, "The folder has no Iceberg metadata.", "Check the path.");
    }
    try {
      Thread.sleep(WAIT_FOR_HINT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw TrifoldException.stopped();
    }
    return hint();
  }

  private TrifoldException noPointer() {
    return TrifoldException.failed(
        ErrorCode.NO_CURRENT_METADATA,
        "This Iceberg table has no version hint, so only its catalog knows its current metadata file.",
        Advice.of(
            "Name its entry with ",
            Fix.key("source_entry"),
            ", as in glue:sales.orders, or give the metadata file in place of the table."));
  }

  private static TrifoldException missing(Location file) {
    return TrifoldException.failed(
        ErrorCode.NO_CURRENT_METADATA,
        "The Iceberg table's current metadata file " + file.display() + " does not exist.",
        "Restore it, or name the one that is current.");
  }
}

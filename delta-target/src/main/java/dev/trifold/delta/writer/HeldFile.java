package dev.trifold.delta.writer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trifold.delta.action.FilePaths;
import dev.trifold.delta.action.VectorDescriptor;
import dev.trifold.model.Fingerprint;
import dev.trifold.spi.CopyName;
import dev.trifold.storage.Location;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the log says of one live file, as far as a later commit must know it.
 *
 * @param source the fingerprint of the source file's location
 * @param digest of all that its add says, with the source's id in place of the stored vector
 * @param vectorId a digest of the source's id for its deletion vector
 */
record HeldFile(
    Fingerprint source,
    long digest,
    long bytes,
    long vectorId,
    Optional<CopyName> copy,
    Optional<VectorDescriptor> vector) {
  /** The key in an add's tags, whose value is {@link #tag}. */
  static final String TAG = "trifold";

  static long digestOf(Optional<String> vectorId) {
    return vectorId.map(id -> Fingerprint.of(id).low()).orElse(0L);
  }

  String tag() {
    return Long.toHexString(digest) + (vectorId == 0 ? "" : ":" + Long.toHexString(vectorId));
  }

  boolean isOwn() {
    return copy.isPresent() || vector.isPresent();
  }

  /** Of an add or a remove. */
  static HeldFile of(JsonNode action, DeltaFolder folder) {
    Location file = FilePaths.resolve(folder.root(), action.get("path").asText());
    Optional<CopyName> copy = folder.copyAt(file);
    String[] tag = action.path("tags").path(TAG).asText("0").split(":");
    return new HeldFile(
        copy.map(CopyName::source).orElseGet(() -> Fingerprint.of(file)),
        Long.parseUnsignedLong(tag[0], 16),
        action.path("size").asLong(),
        tag.length > 1 ? Long.parseUnsignedLong(tag[1], 16) : 0,
        copy,
        Optional.ofNullable(action.get("deletionVector"))
            .map(
                vector ->
                    new VectorDescriptor(
                        vector.path("storageType").asText(),
                        vector.path("pathOrInlineDv").asText(),
                        vector.path("offset").asLong(),
                        vector.path("sizeInBytes").asInt(),
                        vector.path("cardinality").asLong())));
  }

  /** The copy and the vector's file, if it has them. */
  Stream<Location> ownFiles(DeltaFolder folder) {
    return Stream.concat(
        copy.map(name -> folder.copies().resolve(name.text())).stream(),
        vector.map(stored -> VectorFiles.fileOf(stored, folder)).stream());
  }
}

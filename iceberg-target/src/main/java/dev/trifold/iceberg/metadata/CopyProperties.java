package dev.trifold.iceberg.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.readers.Reader;
import dev.trifold.spi.Rewrite;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a table remembers about its copies, and whom they serve.
 *
 * @param generation see {@code CopyName}; 0 until a commit is made with copies allowed
 * @param readers who must get right rows
 */
public record CopyProperties(Rewrite rewrite, long generation, Set<Reader> readers) {
  static final String REWRITE = "trifold.rewrite";
  static final String GENERATION = "trifold.copy-generation";
  static final String READERS = "trifold.readers";

  static CopyProperties in(JsonNode properties) {
    String label = properties.path(REWRITE).asText();
    return new CopyProperties(
        Stream.of(Rewrite.values())
            .filter(each -> each.label().equals(label))
            .findFirst()
            .orElse(Rewrite.NEVER),
        properties.path(GENERATION).asLong(),
        properties.has(READERS)
            ? Stream.of(properties.get(READERS).asText().split(","))
                .flatMap(each -> Reader.labelled(each).stream())
                .collect(Collectors.toUnmodifiableSet())
            : Reader.DEFAULT);
  }

  /** Those of the commit after this one. */
  public CopyProperties next(Rewrite chosen, Set<Reader> named) {
    boolean involvesCopies = rewrite != Rewrite.NEVER || chosen != Rewrite.NEVER;
    return new CopyProperties(chosen, generation + (involvesCopies ? 1 : 0), named);
  }

  /** A table with the defaults, which never allowed copies, gets none of these. */
  public void putInto(ObjectNode properties) {
    properties.remove(List.of(REWRITE, GENERATION, READERS));
    if (generation > 0) {
      properties.put(REWRITE, rewrite.label()).put(GENERATION, Long.toString(generation));
    }
    if (!readers.equals(Reader.DEFAULT)) {
      properties.put(READERS, Reader.labelsOf(readers));
    }
  }
}

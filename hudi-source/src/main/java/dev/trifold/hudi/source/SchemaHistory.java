package dev.trifold.hudi.source;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.hudi.source.SourceTimeline.Completed;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.io.FileBasedInternalSchemaStorageManager;
import org.apache.hudi.internal.schema.utils.SerDeHelper;

/**
 * Finds the schema of each version: that of the commit which began last, among those that have one.
 */
final class SchemaHistory {
  private static final int RECENT_COMMITS = 20;

  private final SourceTimeline timeline;
  private final boolean readOptimized;
  private boolean renamesAreRuledOut;

  SchemaHistory(SourceTimeline timeline, boolean readOptimized) {
    this.timeline = timeline;
    this.readOptimized = readOptimized;
  }

  /**
   * Takes the bookmark of the version before, if that is known, so as to read no earlier commit.
   */
  HudiBookmark bookmarkAt(long version, Optional<HudiBookmark> before) {
    List<Completed> commits = timeline.commitsUpTo(version).toList();
    List<String> recent =
        commits.subList(Math.max(0, commits.size() - RECENT_COMMITS), commits.size()).stream()
            .map(Completed::requested)
            .toList();
    String known = before.map(HudiBookmark::schemaOf).orElse("");
    Optional<Completed> newest =
        commits.stream()
            .filter(
                commit ->
                    before.isEmpty()
                        || (commit.version() == version && commit.requested().compareTo(known) > 0))
            .sorted(Comparator.comparing(Completed::requested).reversed())
            .filter(commit -> schemaIn(commit).isPresent())
            .findFirst();
    String schema =
        newest
            .flatMap(this::schemaIn)
            .map(HoodieSchema::parse)
            .map(this::withPartitionColumns)
            .or(() -> before.map(HudiBookmark::schema))
            .or(
                () ->
                    timeline
                        .config()
                        .getTableCreateSchema()
                        .toJavaOptional()
                        .map(this::withPartitionColumns))
            .orElseThrow(AvroTypes::noColumns);
    if (newest
        .filter(
            commit -> timeline.metadataOf(commit).getMetadata(SerDeHelper.LATEST_SCHEMA) != null)
        .isPresent()) {
      requireNoRenames();
    }
    return new HudiBookmark(
        HudiBookmark.FORMAT,
        recent,
        readOptimized,
        newest.map(Completed::requested).orElse(known),
        schema,
        PartitionPaths.fieldsOf(timeline.config()));
  }

  private Optional<String> schemaIn(Completed commit) {
    return Optional.ofNullable(
            timeline.metadataOf(commit).getMetadata(HoodieCommitMetadata.SCHEMA_KEY))
        .filter(text -> text.startsWith("{"));
  }

  private String withPartitionColumns(HoodieSchema schema) {
    return (timeline.config().shouldDropPartitionColumns()
            ? TableSchemaResolver.appendPartitionColumns(
                schema, timeline.config().getPartitionFields())
            : schema)
        .toString();
  }

  /** With schema-on-read, a file's names mean what they meant when it was written. */
  private void requireNoRenames() {
    if (renamesAreRuledOut) {
      return;
    }
    List<String> changes = timeline.schemaChanges();
    String text =
        changes.isEmpty()
            ? ""
            : new FileBasedInternalSchemaStorageManager(timeline.client())
                .getHistorySchemaStrByGivenValidCommits(changes);
    NavigableMap<Long, InternalSchema> history =
        text.isEmpty() ? new TreeMap<>() : SerDeHelper.parseSchemas(text);
    for (InternalSchema earlier : history.values()) {
      InternalSchema newest = history.lastEntry().getValue();
      for (int id : newest.getAllIds()) {
        String name = newest.findFullName(id);
        if (earlier.getAllIds().contains(id)
            ? !earlier.findFullName(id).equals(name)
            : earlier.findIdByName(name) >= 0) {
          throw TrifoldException.unsupported(
              ErrorCode.MIXED_NAMES,
              "Column "
                  + name
                  + " was renamed, or dropped and added again, and Hudi's files have no field ids by which a target could follow that.",
              "Write the rows into a new table.");
        }
      }
    }
    renamesAreRuledOut = true;
  }
}

package dev.trifold.iceberg.manifest;

import static java.util.Objects.requireNonNull;

import dev.trifold.iceberg.schema.TypeNames;
import dev.trifold.model.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A manifest's Avro header, and what it says about how its entries are encoded. */
public record ManifestLayout(
    Map<String, String> header,
    List<Type> partitionTypes,
    int specId,
    boolean hasRowIds,
    boolean hasSizes,
    boolean holdsDeletes) {
  private static final String PARTITION_TYPES = "trifold.partition-types";

  public static ManifestLayout of(SnapshotHeader snapshot, boolean holdsDeletes) {
    List<Type> types = snapshot.partitionTypes();
    Map<String, String> header = new LinkedHashMap<>();
    header.put(
        AvroFile.SCHEMA,
        AvroSchemas.manifestEntry(
            snapshot.spec().path("fields"), types, snapshot.formatVersion() > 2));
    header.put("schema", snapshot.schema().toString());
    header.put("schema-id", snapshot.schema().path("schema-id").asText());
    header.put("partition-spec", snapshot.spec().path("fields").toString());
    header.put("partition-spec-id", snapshot.spec().path("spec-id").asText());
    header.put("format-version", Integer.toString(snapshot.formatVersion()));
    header.put("content", holdsDeletes ? "deletes" : "data");
    header.put(
        PARTITION_TYPES, types.stream().map(TypeNames::nameOf).collect(Collectors.joining(";")));
    return of(header);
  }

  static ManifestLayout of(Map<String, String> header) {
    String types = requireNonNull(header.get(PARTITION_TYPES));
    return new ManifestLayout(
        header,
        types.isEmpty()
            ? List.of()
            : Arrays.stream(types.split(";")).map(TypeNames::typeOf).toList(),
        Integer.parseInt(requireNonNull(header.get("partition-spec-id"))),
        !"2".equals(header.get("format-version")),
        // They came with our format 5.
        requireNonNull(header.get(AvroFile.SCHEMA)).contains("\"field-id\":132}"),
        "deletes".equals(header.get("content")));
  }
}

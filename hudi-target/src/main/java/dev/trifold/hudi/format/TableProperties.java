package dev.trifold.hudi.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.error.TrifoldException;
import dev.trifold.storage.Location;
import dev.trifold.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The {@code hoodie.properties} of the table and of its metadata table. */
public final class TableProperties {
  private static final String MARK = "trifold.format";
  private static final String VERSION = "6";
  private static final String TYPE = "hoodie.table.type";
  private static final String COPY_ON_WRITE = "COPY_ON_WRITE";

  /** Every reader looks the table's type up first, and quotes one that it does not know. */
  private static final String WITHDRAWN = "WITHDRAWN_BY_TRIFOLD_FOR_";

  private TableProperties() {}

  public static byte[] ofTable(Location table, List<String> partitioning) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "hoodie.table.type=COPY_ON_WRITE",
                "hoodie.table.metadata.partitions=files",
                "hoodie.table.timeline.timezone=UTC"));
    lines.addAll(partitionLines(partitioning.stream().map(Partitioning::nameIn).toList()));
    return encode(nameOf(table), false, lines.toArray(String[]::new));
  }

  private static List<String> partitionLines(List<String> columns) {
    String generator =
        switch (columns.size()) {
          case 0 -> "Nonpartitioned";
          case 1 -> "Simple";
          default -> "Complex";
        };
    return List.of(
        "hoodie.table.partition.fields=" + String.join(",", columns),
        "hoodie.table.keygenerator.class=org.apache.hudi.keygen." + generator + "KeyGenerator",
        "hoodie.datasource.write.hive_style_partitioning=true",
        "hoodie.datasource.write.partitionpath.urlencode=true",
        "hoodie.datasource.write.drop.partition.columns=true");
  }

  public static byte[] ofMetadataTable() {
    return encode(
        "trifold_metadata",
        false,
        "hoodie.table.type=MERGE_ON_READ",
        "hoodie.table.base.file.format=HFILE",
        "hoodie.table.recordkey.fields=key",
        "hoodie.compaction.payload.class=org.apache.hudi.metadata.HoodieMetadataPayload",
        "hoodie.table.keygenerator.class=org.apache.hudi.metadata.HoodieTableMetadataKeyGenerator");
  }

  public static byte[] ofMirror(Location table, List<String> partitionBy) {
    List<String> lines =
        new ArrayList<>(
            List.of("hoodie.table.type=COPY_ON_WRITE", "hoodie.table.timeline.timezone=UTC"));
    lines.addAll(
        partitionBy.isEmpty()
            ? List.of(
                "hoodie.table.keygenerator.class=org.apache.hudi.keygen.NonpartitionedKeyGenerator")
            : partitionLines(partitionBy));
    return encode(nameOf(table), true, lines.toArray(String[]::new));
  }

  /** Like {@link #describe}: readers find the mirror's files by listing its folders. */
  public static boolean describeMirror(byte[] content, List<String> partitionBy) {
    Properties properties = parse(content);
    return VERSION.equals(properties.getProperty("hoodie.table.version"))
        && isOurType(properties.getProperty(TYPE, ""))
        && properties.getProperty("hoodie.table.metadata.partitions", "").isEmpty()
        && properties
            .getProperty("hoodie.table.partition.fields", "")
            .equals(String.join(",", partitionBy))
        && (partitionBy.isEmpty()
            || "true"
                .equals(properties.getProperty("hoodie.datasource.write.partitionpath.urlencode")));
  }

  /** The code of the cause, if the table is withdrawn. */
  public static Optional<String> withdrawnFor(byte[] content) {
    return Optional.of(parse(content).getProperty(TYPE, ""))
        .filter(type -> type.startsWith(WITHDRAWN))
        .map(type -> type.substring(WITHDRAWN.length()));
  }

  /**
   * Carries out {@link Target#withdraw}. A table without its properties throws anyway. A write that
   * comes late fails, so it never undoes a later one.
   */
  public static void withdraw(HudiFolder hoodie, Optional<String> code) {
    Location file = hoodie.paths().properties();
    Optional<StoredFile> seen = hoodie.storage().stat(file);
    if (seen.isEmpty()) {
      return;
    }
    String text = new String(hoodie.storage().read(file), ISO_8859_1);
    String next =
        text.replaceFirst(
            "(?m)^" + Pattern.quote(TYPE) + "=.*$",
            TYPE + "=" + code.map(WITHDRAWN::concat).orElse(COPY_ON_WRITE));
    if (!next.equals(text)
        && !hoodie.storage().replaceIfUnchanged(seen.get(), next.getBytes(ISO_8859_1))) {
      throw HudiErrors.lostRace();
    }
  }

  /** Throws for a withdrawn table, as its readers do. */
  public static void requireServed(HudiFolder hoodie) {
    Location file = hoodie.paths().properties();
    Optional<String> code =
        hoodie.storage().stat(file).flatMap(found -> withdrawnFor(hoodie.storage().read(file)));
    if (code.isPresent()) {
      throw TrifoldException.withdrawn(code.get());
    }
  }

  private static boolean isOurType(String type) {
    return type.equals(COPY_ON_WRITE) || type.startsWith(WITHDRAWN);
  }

  public static boolean areOurs(byte[] content) {
    return parse(content).containsKey(MARK);
  }

  /**
   * Whether readers still find our table by these properties. They are not compared whole, since
   * Hudi 0.15's CREATE TABLE writes them anew.
   */
  public static boolean describe(byte[] content, List<String> partitioning) {
    Properties properties = parse(content);
    return VERSION.equals(properties.getProperty("hoodie.table.version"))
        && isOurType(properties.getProperty(TYPE, ""))
        && "files".equals(properties.getProperty("hoodie.table.metadata.partitions"))
        && "true".equals(properties.getProperty("hoodie.datasource.write.partitionpath.urlencode"))
        && fieldsOf(partitioning)
            .equals(properties.getProperty("hoodie.table.partition.fields", ""));
  }

  private static Properties parse(byte[] content) {
    var properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(content));
      return properties;
    } catch (IOException | IllegalArgumentException e) {
      return new Properties();
    }
  }

  private static String fieldsOf(List<String> partitioning) {
    var names = new StringJoiner(",");
    for (String column : partitioning) {
      names.add(Partitioning.nameIn(column));
    }
    return names.toString();
  }

  /** Readers build Avro names from it. */
  private static String nameOf(Location table) {
    var name = new StringBuilder();
    for (char c : table.name().toCharArray()) {
      name.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
    }
    return name.isEmpty() || Character.isDigit(name.charAt(0)) ? "_" + name : name.toString();
  }

  private static byte[] encode(String name, boolean metaFields, String... more) {
    List<String> lines = new ArrayList<>();
    lines.add(MARK + "=" + HudiErrors.FORMAT);
    lines.add("hoodie.table.name=" + name);
    lines.add("hoodie.table.checksum=" + FileChecksum.checksumOf(("." + name).getBytes(UTF_8)));
    lines.add("hoodie.table.version=" + VERSION);
    lines.add("hoodie.timeline.layout.version=1");
    lines.add("hoodie.populate.meta.fields=" + metaFields);
    lines.add("hoodie.archivelog.folder=archived");
    Collections.addAll(lines, more);
    var ascii = new StringBuilder();
    for (char c : (String.join("\n", lines) + "\n").toCharArray()) {
      if (c < 128) {
        ascii.append(c);
      } else {
        ascii.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return ascii.toString().getBytes(UTF_8);
  }
}

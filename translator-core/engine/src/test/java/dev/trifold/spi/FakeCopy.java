package dev.trifold.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.model.Column;
import dev.trifold.model.CopyLayout;
import dev.trifold.model.DataFile;
import dev.trifold.model.DeletionVector;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Inspection;
import dev.trifold.model.Type;
import dev.trifold.storage.Location;
import dev.trifold.storage.SplicingStream;
import dev.trifold.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A copy of a {@link FakeSource}'s file: lines of text that say what it holds.
 *
 * @param inFile the schema under which the file was written
 */
record FakeCopy(Inspection inspection, Type.Struct inFile, CopyLayout layout, Storage copies)
    implements PlannedCopy {
  @Override
  public boolean changesAnything() {
    return true;
  }

  @Override
  public List<List<String>> leftOut() {
    return pathsOf(inFile).stream()
        .filter(path -> !pathsOf(layout.schema()).contains(path))
        .toList();
  }

  @Override
  public long digest() {
    return Fingerprint.of(String.join("\n", lines())).low();
  }

  @Override
  public long rows() {
    return inspection.corrected().rows().orElse(100)
        - applied().map(DeletionVector::cardinality).orElse(0L);
  }

  @Override
  public void writeTo(SplicingStream out) throws IOException {
    out.write(String.join("\n", lines()).getBytes(UTF_8));
  }

  @Override
  public List<String> differences(Location copy) {
    List<String> found = new String(copies.read(copy), UTF_8).lines().toList();
    List<String> differences = new ArrayList<>();
    lines().stream()
        .filter(line -> !found.contains(line))
        .forEach(line -> differences.add(copy + " lacks " + line));
    for (Column column : Column.allOf(layout.schema())) {
      found.stream()
          .filter(
              line ->
                  line.startsWith("column " + column.name() + " ") && !line.equals(lineOf(column)))
          .forEach(line -> differences.add(copy + " has " + line));
    }
    return differences;
  }

  private List<String> lines() {
    DataFile file = inspection.corrected();
    List<String> lines = new ArrayList<>();
    lines.add("file " + file.location() + " in " + file.partition());
    lines.add("without " + applied().map(DeletionVector::id).orElse("no rows"));
    layout
        .constants()
        .forEach(
            constant -> lines.add("constant " + constant.field().name() + " " + constant.value()));
    List<List<String>> held = pathsOf(inFile);
    Column.allOf(layout.schema()).stream()
        .filter(column -> held.contains(column.physicalPath()))
        .forEach(column -> lines.add(lineOf(column)));
    return lines;
  }

  private Optional<DeletionVector> applied() {
    return inspection
        .corrected()
        .deletionVector()
        .filter(vector -> layout.options().contains(CopyLayout.Option.WITHOUT_DELETED_ROWS));
  }

  private static String lineOf(Column column) {
    String type =
        column.type().children().isEmpty()
            ? column.type().sql().replaceAll("byte|short", "int")
            : "group";
    return "column "
        + column.name()
        + " "
        + column.field().id()
        + " "
        + type
        + " from "
        + column.physicalPath();
  }

  private static List<List<String>> pathsOf(Type.Struct schema) {
    return Column.allOf(schema).stream().map(Column::physicalPath).toList();
  }
}

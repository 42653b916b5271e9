package dev.trifold.toys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Writes a table in a format of our own invention. Each commit is a page in {@code _diary} with the
 * table's id and all its files. Pages are numbered in tens, so the versions have gaps.
 */
final class ToyDiary {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message m { optional int64 id; }");

  private final Storage storage;
  private final Location table;
  private final List<String> lines = new ArrayList<>(List.of(UUID.randomUUID().toString()));
  private long page;

  ToyDiary(Storage storage, Location table) {
    this.storage = storage;
    this.table = table;
    commit();
  }

  List<Location> append(int files) {
    List<Location> added = new ArrayList<>();
    for (long id = 0; id < files; id++) {
      Location file = table.resolve(UUID.randomUUID() + ".parquet");
      byte[] content = TestTable.parquet(SCHEMA, List.of(new SimpleGroup(SCHEMA).append("id", id)));
      storage.write(file, content);
      lines.add(file.name() + " " + content.length);
      added.add(file);
    }
    commit();
    return added;
  }

  void remove(Location file) {
    lines.removeIf(line -> line.startsWith(file.name()));
    commit();
  }

  private void commit() {
    page += 10;
    storage.write(
        table.resolve("_diary/" + page + ".page"), String.join("\n", lines).getBytes(UTF_8));
  }
}

package dev.trifold.toys;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Cursor;
import dev.trifold.spi.ReadBack;
import dev.trifold.spi.TargetAdmin;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import dev.trifold.storage.StoredFile;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** The toy format's numbered listings, of which the highest is the table. */
record ToyFolder(Storage storage, Location folder) implements TargetAdmin {
  private static final ObjectMapper JSON = new ObjectMapper();

  List<Long> numbers() {
    return storage.list(folder, "").stream()
        .map(StoredFile::name)
        .filter(name -> name.matches("[0-9]{8}\\.json"))
        .map(name -> Long.parseLong(name.substring(0, 8)))
        .toList();
  }

  /** Zero if there is no listing. */
  long newest() {
    return numbers().stream().max(Long::compare).orElse(0L);
  }

  Location file(long number) {
    return folder.resolve(String.format(Locale.ROOT, "%08d.json", number));
  }

  ToyListing read(long number) {
    try {
      return JSON.readValue(storage.read(file(number)), ToyListing.class);
    } catch (IOException e) {
      throw TrifoldException.damagedTarget(file(number) + " is no listing.", e);
    }
  }

  boolean create(long number, ToyListing listing) {
    Storage.Content content = out -> JSON.writeValue(out, listing);
    return storage.createIfAbsent(file(number), content.toArray());
  }

  @Override
  public boolean exists() {
    return !storage.list(folder, "").isEmpty();
  }

  @Override
  public List<Kept> history() {
    return numbers().stream()
        .map(number -> new Kept(read(number).version(), "#" + number))
        .toList();
  }

  @Override
  public ReadBack readBack() {
    ToyListing listing = read(newest());
    return new ReadBack(
        listing.position(),
        listing.columns(),
        Set.of(),
        listing.partitionBy(),
        () -> Cursor.over(listing.files().entrySet().stream().map(ToyFolder::listed).iterator()),
        hazard -> {});
  }

  @Override
  public boolean reset() {
    boolean existed = exists();
    storage.delete(numbers().stream().map(this::file).toList());
    return existed;
  }

  private static ReadBack.Listed listed(Map.Entry<String, ToyListing.Item> file) {
    ToyListing.Item item = file.getValue();
    return new ReadBack.Listed(
        Location.parse(file.getKey()),
        item.bytes(),
        OptionalLong.empty(),
        item.partition(),
        Map.of(),
        item.deleted().size(),
        () -> item.deleted().stream().mapToLong(Long::longValue).iterator());
  }
}

package dev.trifold.conformance.faults;

import dev.trifold.job.Jobs;
import dev.trifold.plugins.Format;
import dev.trifold.storage.Location;
import dev.trifold.storage.Storage;
import java.util.List;
import java.util.Random;

/** A source that a test writes, with readers on each of its targets. */
interface WatchedTable {
  String title();

  List<Format> targets();

  /** Below the table, where a sync's first writes show. */
  List<String> foldersOfOurs();

  long head();

  void commit();

  /** The version that each target holds, or -1. Throws unless it holds exactly that. */
  List<Long> check();

  static WatchedTable ofDelta(Storage storage, Location location, Random random) {
    var writer = new DeltaWriter(storage, location, random);
    List<Readers> readers =
        Jobs.FORMATS.stream().map(format -> new Readers(storage, writer, format)).toList();
    return new WatchedTable() {
      @Override
      public String title() {
        return "Delta";
      }

      @Override
      public List<Format> targets() {
        return Jobs.FORMATS;
      }

      @Override
      public List<String> foldersOfOurs() {
        return List.of("_iceberg/metadata", ".hoodie", "_hudi", "_hudi/.hoodie");
      }

      @Override
      public long head() {
        return writer.head().version();
      }

      @Override
      public void commit() {
        writer.commitAnything(false);
      }

      @Override
      public List<Long> check() {
        return readers.stream().map(Readers::check).toList();
      }
    };
  }
}

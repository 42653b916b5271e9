package dev.trifold.hudi.format;

import dev.trifold.error.TrifoldException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Streams entries into the log files of one slice, a few files at a time. */
public final class LogWriter {
  private static final int MAX_IN_FLIGHT = 3;

  private final HudiFolder hoodie;
  private final Supplier<String> slice;
  private final long step;
  private final AtomicInteger nextPart;
  private final Deque<Supplier<CountedLog>> inFlight = new ArrayDeque<>();
  private final List<CountedLog> written = new ArrayList<>();
  private ListingFile listing = new ListingFile();
  private int started;

  public LogWriter(HudiFolder hoodie, Supplier<String> slice, long step) {
    this(hoodie, slice, step, new AtomicInteger());
  }

  private LogWriter(HudiFolder hoodie, Supplier<String> slice, long step, AtomicInteger nextPart) {
    this.hoodie = hoodie;
    this.slice = slice;
    this.step = step;
    this.nextPart = nextPart;
  }

  /** A writer for the same slice and step, whose logs have other names. */
  public LogWriter sibling() {
    return new LogWriter(hoodie, slice, step, nextPart);
  }

  public void add(FileEntry entry) {
    listing.add(entry);
    if (listing.size() >= hoodie.thresholds().entriesPerLog()) {
      flush();
    }
  }

  /** Starts to store what was added since the last log. */
  public void flush() {
    if (listing.size() == 0) {
      return;
    }
    ListingFile full = listing;
    listing = new ListingFile();
    String id = slice.get();
    int part = nextPart.getAndIncrement();
    started++;
    awaitAllBut(MAX_IN_FLIGHT - 1);
    inFlight.add(hoodie.ioExecutor().start(() -> write(new EncodedLog(full, id, step, part))));
  }

  /** Gives the logs in the order of their entries, once all are stored. */
  public List<CountedLog> finish() {
    flush();
    awaitAllBut(0);
    return List.copyOf(written);
  }

  /** Waits for the writes under way, and gives the logs that are known to be stored. */
  public List<CountedLog> abandon() {
    while (!inFlight.isEmpty()) {
      try {
        awaitAllBut(0);
      } catch (TrifoldException e) {
        // That log may or may not be stored, which allAccountedFor tells.
      }
    }
    return written;
  }

  public boolean allAccountedFor() {
    return written.size() == started;
  }

  private CountedLog write(EncodedLog encoded) {
    CountedLog log = encoded.log();
    hoodie.storage().write(hoodie.paths().files().resolve(log.file().name()), encoded.content());
    return log;
  }

  private void awaitAllBut(int count) {
    while (inFlight.size() > count) {
      written.add(inFlight.remove().get());
    }
  }
}

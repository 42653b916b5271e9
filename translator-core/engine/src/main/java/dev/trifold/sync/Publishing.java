package dev.trifold.sync;

import dev.trifold.error.TrifoldException;
import dev.trifold.spi.Publisher;
import dev.trifold.spi.Retaining;
import dev.trifold.spi.TargetCommit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tells the catalogs of one sync about a target, and has the target keep what they name. */
final class Publishing {
  private final OpenTarget open;
  private final List<Publisher> publishers;
  private final List<String> published = new ArrayList<>();
  private Retaining.Retention retention = entryId -> {};

  Publishing(OpenTarget open, List<Publisher> publishers) {
    this.open = open;
    this.publishers = publishers;
  }

  /** Comes first, since a publication that seems to fail may still have happened. */
  void retainBase() {
    List<String> entryIds = publishers.stream().flatMap(this::entryIdIfAny).toList();
    if (!entryIds.isEmpty()) {
      open.as(Retaining.class).ifPresent(target -> retention = target.retain(entryIds));
    }
  }

  /** Tries every catalog, whatever the others do, and gives their errors. */
  List<TrifoldException> publish(TargetCommit held) {
    published.clear();
    List<TrifoldException> errors = new ArrayList<>();
    for (Publisher publisher : publishers) {
      try {
        open.publication(held).ifPresent(publisher::publish);
        retention.published(entryId(publisher));
        published.add(entryId(publisher));
      } catch (RuntimeException | OutOfMemoryError e) {
        errors.add(TrifoldException.of(e));
      }
    }
    return errors;
  }

  /**
   * Throws if a catalog does not take them, so that the target stays at a version that it shows
   * whole.
   */
  void addPartitions(TargetCommit held) {
    open.publication(held)
        .ifPresent(base -> publishers.forEach(publisher -> publisher.addPartitions(base)));
  }

  /** The entries that took the last publication. */
  List<String> published() {
    return List.copyOf(published);
  }

  private Stream<String> entryIdIfAny(Publisher publisher) {
    try {
      return Stream.of(entryId(publisher));
    } catch (TrifoldException e) {
      // The table has no name in this catalog, as its publication will report.
      return Stream.empty();
    }
  }

  private String entryId(Publisher publisher) {
    return publisher.address()
        + " "
        + publisher.entryName(open.source().location(), open.ref().name());
  }
}

package dev.trifold.delta.writer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trifold.error.TrifoldException;
import dev.trifold.model.Fingerprint;
import dev.trifold.model.Position;
import dev.trifold.model.TableState;
import dev.trifold.spi.Rewrite;
import java.util.Optional;

/**
 * Chooses a commit's layout. Only all the files together show which is right, and an add needs it
 * at once. So a snapshot starts with a guess, and is asked for again if that was wrong.
 */
final class LayoutChoice {
  private record Found(Position position, DeltaLayout layout) {}

  private Optional<Found> found = Optional.empty();

  /** Present once, for the snapshot that follows a wrong guess. */
  Optional<DeltaLayout> take(TableState state) {
    Optional<DeltaLayout> layout =
        found.filter(last -> last.position().equals(state.position())).map(Found::layout);
    found = Optional.empty();
    return layout;
  }

  /** The base's if the columns are the same, and else the plainest. */
  static DeltaLayout guess(TableState state, Optional<CommitHeader> base) {
    return base.filter(held -> fitsDefinition(held, state))
        .map(held -> held.contents().layout())
        .orElseGet(() -> DeltaLayout.plain(state.schema(), DeltaReaderLimits.canPartition(state)));
  }

  /** Ends a snapshot that guessed. Throws unless the guess was the plainest layout. */
  void confirm(
      TableState state,
      DeltaLayout guessed,
      boolean anyMisfit,
      NameCensus census,
      boolean valuesFit,
      TargetLog log) {
    boolean partitioned = valuesFit && DeltaReaderLimits.canPartition(state);
    DeltaLayout plainest =
        census
            .plainest(partitioned, SharedOrCopied.mayGoById(log))
            .orElseGet(
                () -> {
                  if (log.wishes().rewrite() == Rewrite.NEVER) {
                    throw DeltaReaderLimits.mixedNames(state, census.mixed());
                  }
                  return DeltaLayout.plain(state.schema(), partitioned);
                });
    if (anyMisfit || !plainest.equals(guessed)) {
      found = Optional.of(new Found(state.position(), plainest));
      throw TrifoldException.needsSnapshot("The files need another layout.");
    }
  }

  static String definitionOf(ObjectNode metadata) {
    return Long.toHexString(Fingerprint.of(metadata.toString()).low());
  }

  private static boolean fitsDefinition(CommitHeader held, TableState state) {
    CommitHeader.Contents contents = held.contents();
    return (contents.layout().mapping() == DeltaLayout.Mapping.NONE
            || state.schema().fields().get(0).id().isPresent())
        && definitionOf(
                DeltaActions.metadata(
                    contents.id(), state, contents.layout(), contents.hasVectors()))
            .equals(contents.definition());
  }
}

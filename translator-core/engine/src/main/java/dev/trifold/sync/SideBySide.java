package dev.trifold.sync;

import dev.trifold.spi.Thresholds;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps the syncs of one table's targets near each other, so that a footer which the first has read
 * is still in memory when the last wants it. The one that trails never waits, and nobody waits for
 * a sync that has not begun to take files, has ended, or makes copies.
 */
public final class SideBySide {
  private final long maxLead;

  /** How many files each sync under way has taken. */
  private final Map<Object, Long> taken = new HashMap<>();

  public SideBySide(Thresholds thresholds) {
    this.maxLead = 8L * thresholds.filesPerBatch();
  }

  public SyncResult run(TargetSync sync, SyncOptions options) {
    var paced = new Paced(options.progress());
    try {
      return sync.run(options.telling(paced));
    } finally {
      paced.leave();
    }
  }

  private final class Paced implements Progress {
    private final Progress shown;
    private boolean left;

    Paced(Progress shown) {
      this.shown = shown;
    }

    @Override
    public void advanced(long commitsDone, long commitsInAll, long files) {
      shown.advanced(commitsDone, commitsInAll, files);
      synchronized (taken) {
        if (left) {
          return;
        }
        taken.put(this, files);
        taken.notifyAll();
        try {
          while (files > Collections.min(taken.values()) + maxLead) {
            taken.wait();
          }
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
      }
    }

    @Override
    public void copied(long bytesDone, long bytesInAll) {
      leave();
      shown.copied(bytesDone, bytesInAll);
    }

    @Override
    public boolean isCancelled() {
      return shown.isCancelled();
    }

    void leave() {
      synchronized (taken) {
        left = true;
        taken.remove(this);
        taken.notifyAll();
      }
    }
  }
}

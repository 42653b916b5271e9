package dev.trifold.cli;

import dev.trifold.error.Text;
import dev.trifold.job.CopyPace;
import dev.trifold.job.CopyProgress;
import dev.trifold.storage.Location;
import dev.trifold.sync.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Shows long work moving: as one line on a terminal, and elsewhere as a line now and then. Safe for
 * many threads.
 */
final class ProgressBar {
  private static final long QUIET_NANOS = 700_000_000;
  private static final long REDRAW_NANOS = 100_000_000;
  private static final Duration BEFORE_FIRST_LINE = Duration.ofSeconds(10);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(30);
  private static final int WIDTH = 20;
  private static final int MAX_NAME_LENGTH = 20;
  private static final int COLUMNS = 79;
  private static final String ERASE = "\r\u001B[K";

  private final PrintWriter screen;
  private final boolean isTerminal;
  private final LongSupplier nanoTime;
  private long nextDraw;
  private int frame;

  ProgressBar(PrintWriter screen, boolean isTerminal, LongSupplier nanoTime) {
    this.screen = screen;
    this.isTerminal = isTerminal;
    this.nanoTime = nanoTime;
    this.nextDraw = nanoTime.getAsLong() + QUIET_NANOS;
  }

  static ProgressBar onStandardError(CommandSpec command, boolean json) {
    return new ProgressBar(
        command.commandLine().getErr(), !json && Output.isTerminal(), System::nanoTime);
  }

  /** A thread that, once started, prints a line now and then until it is interrupted. */
  static Thread ticker(CommandSpec command, Supplier<String> place) {
    var ticker =
        new Thread(
            () -> {
              try {
                for (Duration pause = BEFORE_FIRST_LINE; ; pause = BETWEEN_LINES) {
                  Thread.sleep(pause.toMillis());
                  command
                      .commandLine()
                      .getErr()
                      .println(
                          (Output.isTerminal() ? ERASE : "")
                              + "trifold "
                              + command.name()
                              + ": at "
                              + place.get());
                }
              } catch (InterruptedException e) {
                // The work is done.
              }
            });
    ticker.setDaemon(true);
    return ticker;
  }

  Progress of(Location table, String target) {
    return new TargetProgress(table, target);
  }

  /** Takes the bar off the screen while something is printed. */
  synchronized void around(Runnable printing) {
    if (frame > 0) {
      screen.print(ERASE);
      screen.flush();
    }
    printing.run();
  }

  /** A share below zero is unknown, and the bar only sweeps. */
  private synchronized void draw(String label, double share, Supplier<String> figures) {
    long now = nanoTime.getAsLong();
    if (now - nextDraw < 0) {
      return;
    }
    nextDraw = now + REDRAW_NANOS;
    int sweep = frame++ % (WIDTH - 2);
    String filled = share < 0 ? " ".repeat(sweep) + "===" : "=".repeat((int) (WIDTH * share));
    String bar = " [" + filled + " ".repeat(WIDTH - filled.length()) + "] ";
    String text = figures.get();
    // A line that wraps cannot be erased.
    screen.print(
        ERASE
            + label
            + (label.length() + bar.length() + text.length() > COLUMNS ? " " : bar)
            + text);
    screen.flush();
  }

  private final class TargetProgress implements Progress {
    private final Location table;
    private final String target;
    private final String label;
    private final long start = nanoTime.getAsLong();
    private final CopyPace pace = new CopyPace();
    private Duration nextLine = BEFORE_FIRST_LINE;
    private boolean copying;

    TargetProgress(Location table, String target) {
      this.table = table;
      this.target = target;
      String name = Text.oneLine(table.name());
      this.label =
          name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH)) + " (" + target + ")";
    }

    @Override
    public synchronized void advanced(long done, long inAll, long files) {
      if (isTerminal && inAll > 1) {
        draw(label, (double) done / inAll, () -> done + "/" + inAll + " commits");
      } else if (isTerminal && !copying) {
        draw(label, -1, () -> Text.count(files, "file"));
      } else if (!isTerminal && !copying) {
        printIfDue(
            () ->
                Text.count(files, "file") + (inAll > 1 ? ", commit " + done + " of " + inAll : ""));
      }
    }

    @Override
    public synchronized void copied(long bytesDone, long bytesInAll) {
      copying = true;
      Duration elapsed = Duration.ofNanos(nanoTime.getAsLong() - start);
      CopyProgress progress = pace.at(elapsed, bytesDone, bytesInAll);
      if (isTerminal) {
        draw(label, (double) bytesDone / Math.max(1, bytesInAll), progress::describe);
      } else {
        printIfDue(progress::describe);
      }
    }

    private void printIfDue(Supplier<String> place) {
      Duration elapsed = Duration.ofNanos(nanoTime.getAsLong() - start);
      if (elapsed.compareTo(nextLine) >= 0) {
        nextLine = elapsed.plus(BETWEEN_LINES);
        screen.println(Output.nameOf(table) + " (" + target + "): at " + place.get());
      }
    }
  }
}

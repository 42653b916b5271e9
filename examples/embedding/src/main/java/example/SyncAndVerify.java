package example;

import dev.trifold.api.SyncReport;
import dev.trifold.api.Trifold;
import dev.trifold.api.VerifyReport;

/** Syncs the Delta table that its argument names, and reads the targets back. */
public final class SyncAndVerify {
  private SyncAndVerify() {}

  public static void main(String[] args) {
    try (Trifold trifold = Trifold.builder().copies(Trifold.Copies.NEEDED).build()) {
      for (SyncReport report : trifold.sync(args[0])) {
        System.out.println(report.target() + " " + report.status());
        report.message().ifPresent(System.err::println);
      }
      for (VerifyReport report : trifold.verify(args[0])) {
        System.out.println(report.target() + " " + report.status());
        report.differences().forEach(System.err::println);
      }
    }
  }
}

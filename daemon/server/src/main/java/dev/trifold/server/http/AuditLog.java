package dev.trifold.server.http;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One line and one count for each load, vended credential, sign-in, denial and change. */
public final class AuditLog {
  private static final Logger LOG = LoggerFactory.getLogger("dev.trifold.audit");
  private static final int MAX_LENGTH = 2000;

  /** What a line is about. */
  public enum Event {
    LOAD,
    CREDENTIALS,
    SIGN_IN,
    DENIAL,
    CHANGE
  }

  private final BiConsumer<String, String> counter;

  /** The counter gets the event, and the kind of caller. */
  public AuditLog(BiConsumer<String, String> counter) {
    this.counter = counter;
  }

  void record(Event event, Caller caller, String address, String what) {
    String label = event.name().toLowerCase(Locale.ROOT);
    String shown = what.substring(0, Math.min(what.length(), MAX_LENGTH));
    counter.accept(label, caller.kind());
    LOG.atInfo()
        .addKeyValue("event", label)
        .addKeyValue("who", caller.name())
        .addKeyValue("address", address)
        .addKeyValue("what", shown)
        .log("audit {}: {} at {} {}", label, TextNode.valueOf(caller.name()), address, shown);
  }
}

package dev.trifold.catalog.hive;

import dev.trifold.settings.TypedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The servers of one metastore, in the order in which they are tried. */
record MetastoreAddress(List<Server> servers) {
  record Server(String host, int port) {
    @Override
    public String toString() {
      return "thrift://" + host + ":" + port;
    }
  }

  private static final int DEFAULT_PORT = 9083;
  private static final Pattern SERVER =
      Pattern.compile("(?:thrift://)?([a-z0-9_.-]+|\\[[0-9a-f:.]+])(?::([0-9]{1,5}))?/*");

  /** Takes Hive's own form, and a bare host. The text is never quoted: it may hold a password. */
  static MetastoreAddress parse(String typed) {
    List<Server> servers = new ArrayList<>();
    for (String each : typed.toLowerCase(Locale.ROOT).strip().split("\\s*,\\s*", -1)) {
      Matcher parts = SERVER.matcher(each);
      int port =
          !parts.matches()
              ? 0
              : parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
      if (port < 1 || port > 65_535) {
        throw TypedText.bad(
            "The Hive Metastore's address is not a Thrift URI.",
            "Write it like thrift://metastore:9083, with commas between several.");
      }
      servers.add(new Server(parts.group(1), port));
    }
    return new MetastoreAddress(List.copyOf(servers));
  }

  /** The same in whatever order the servers were given. */
  @Override
  public String toString() {
    return servers.stream().map(Server::toString).sorted().collect(Collectors.joining(","));
  }
}

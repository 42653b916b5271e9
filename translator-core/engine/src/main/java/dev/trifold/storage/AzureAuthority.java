package dev.trifold.storage;

import java.util.Locale;

/**
 * The authority of an Azure location, {@code container@account.dfs.core.windows.net}, in its parts.
 * The part before the {@code @} is no user.
 *
 * @param account empty if only a container is named
 * @param domain what follows {@code dfs} or {@code blob}; empty if the host has neither
 */
public record AzureAuthority(String container, String account, String domain) {
  public static boolean isAzure(String scheme) {
    return scheme.equals("abfss") || scheme.equals("wasbs") || scheme.equals("az");
  }

  /** Takes any text, and judges none. */
  public static AzureAuthority parse(String authority) {
    int at = authority.indexOf('@');
    if (at < 0) {
      return new AzureAuthority(authority, "", "");
    }
    String container = authority.substring(0, at);
    String host = authority.substring(at + 1).toLowerCase(Locale.ROOT);
    int service = Math.max(host.indexOf(".dfs."), host.indexOf(".blob."));
    return service < 0
        ? new AzureAuthority(container, host, "")
        : new AzureAuthority(
            container,
            host.substring(0, service),
            host.substring(host.indexOf('.', service + 1) + 1));
  }

  /** With the host that readers expect for the scheme. */
  public String spelledFor(String scheme) {
    return container + "@" + account + (scheme.equals("wasbs") ? ".blob." : ".dfs.") + domain;
  }

  /** Whether this names the other's container. What is left out here is taken from there. */
  boolean means(AzureAuthority other) {
    return container.equals(other.container)
        && (account.isEmpty() || account.equals(other.account))
        && (domain.isEmpty() || domain.equals(other.domain));
  }
}

package dev.trifold.config;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import dev.trifold.settings.ConfigNode;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where the daemon listens, and where its tokens and its certificate are kept. */
public record HttpSettings(
    InetAddress bind,
    int port,
    Optional<Path> tokenFile,
    List<ReadToken> readTokens,
    Optional<OidcSettings> oidc,
    Optional<Tls> tls,
    boolean proxyEndsTls) {
  private static final String TOKEN_VARIABLE = "TRIFOLD_TOKEN";
  private static final String READ_TOKEN_VARIABLE = "TRIFOLD_READ_TOKEN";
  private static final int DEFAULT_PORT = 8470;

  /** PEM files, which may be one and the same. */
  public record Tls(Path certificates, Path key) {}

  static HttpSettings read(
      ConfigNode section, Flags flags, Path folder, Map<String, String> environment) {
    section.allowing(
        List.of(
            "bind",
            "port",
            "token_file",
            "read_tokens",
            "oidc",
            "tls_cert",
            "tls_key",
            "tls_proxy"));
    return new HttpSettings(
        address(
            flags
                .find("--bind")
                .or(() -> section.find("bind"))
                .orElse(ConfigNode.scalar("", "bind", "127.0.0.1"))),
        flags
            .find("--port")
            .or(() -> section.find("port"))
            .map(number -> number.integer(0, 65535))
            .orElse(DEFAULT_PORT),
        flags.file("--token-file", section.find("token_file"), folder),
        readTokens(section.get("read_tokens"), folder, environment),
        section.find("oidc").map(OidcSettings::read),
        tls(section, flags, folder),
        section.find("tls_proxy").map(ConfigNode::bool).orElse(false));
  }

  /**
   * The token that may change things. Only a daemon on a loopback address may have none of any
   * kind.
   */
  public Optional<String> token(Map<String, String> environment) {
    Optional<String> token =
        tokenFile
            .map(ReadToken::secretIn)
            .or(() -> Optional.ofNullable(environment.get(TOKEN_VARIABLE)))
            .map(String::strip)
            .filter(text -> !text.isEmpty());
    if (token.isEmpty() && readTokens.isEmpty() && oidc.isEmpty() && !bind.isLoopbackAddress()) {
      throw TrifoldException.usage(
          ErrorCode.TOKEN_REQUIRED,
          "Other machines could reach " + bind.getHostAddress() + ", and no token is set.",
          "Set " + TOKEN_VARIABLE + " or --token-file, or bind to 127.0.0.1.");
    }
    return token;
  }

  private static List<ReadToken> readTokens(
      ConfigNode named, Path folder, Map<String, String> environment) {
    List<ReadToken> tokens = new ArrayList<>();
    String secret = environment.getOrDefault(READ_TOKEN_VARIABLE, "").strip();
    if (!secret.isEmpty()) {
      tokens.add(
          new ReadToken(
              READ_TOKEN_VARIABLE,
              Optional.of(secret),
              Optional.empty(),
              new Rights(false, Rights.Namespaces.ALL, Rights.Namespaces.NONE)));
    }
    named.fields().forEach((name, entry) -> tokens.add(ReadToken.read(name, entry, folder)));
    return List.copyOf(tokens);
  }

  private static Optional<Tls> tls(ConfigNode section, Flags flags, Path folder) {
    Optional<Path> certificates = flags.file("--tls-cert", section.find("tls_cert"), folder);
    Optional<Path> key = flags.file("--tls-key", section.find("tls_key"), folder);
    if (certificates.isPresent() != key.isPresent()) {
      throw TrifoldException.usage(
          ErrorCode.BAD_CONFIG,
          "TLS needs both a certificate and its key.",
          "Give --tls-cert and --tls-key, or http.tls_cert and http.tls_key.");
    }
    return certificates.map(chain -> new Tls(chain, key.orElseThrow()));
  }

  private static InetAddress address(ConfigNode host) {
    try {
      return InetAddress.getByName(host.text());
    } catch (UnknownHostException e) {
      throw host.invalid("Write an address of this machine, such as 127.0.0.1, without a port.");
    }
  }
}

package dev.trifold.catalog.rest;

import java.util.Optional;

/**
 * How one catalog is reached. It holds no secret.
 *
 * @param uri without a closing slash
 * @param client empty if the secret is itself the token
 */
record RestSettings(
    String uri,
    Optional<String> warehouse,
    Optional<String> secretFile,
    Optional<OAuthClient> client,
    Optional<SigV4> sigV4) {

  record SigV4(String service, Optional<String> region, Optional<String> roleArn) {}

  record OAuthClient(String id, String tokenUri, String scope) {}

  String address() {
    return uri + warehouse.map(name -> " " + name).orElse("");
  }
}

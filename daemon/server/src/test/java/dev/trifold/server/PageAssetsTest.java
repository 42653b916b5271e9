package dev.trifold.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Which files the pages' routes serve. */
class PageAssetsTest extends DaemonFixture {
  @Test
  void servesThePagesAndWhatTheyLinkToWithOrWithoutATrailingSlash() {
    Client daemon = start(EAGER);

    assertThat(
            List.of(
                "/",
                "/docs",
                "/docs/",
                "/openapi.json",
                "/assets/status.js",
                "/assets/swagger-ui.css",
                "/docs/assets/docs.js",
                "/docs/assets/swagger-ui-bundle.js"))
        .allSatisfy(path -> assertThat(daemon.statusOf("GET", path, "")).isEqualTo(200));
  }

  @Test
  void servesNothingElseFromTheClassPath() {
    Client daemon = start(EAGER);

    assertThat(
            List.of(
                "/assets",
                "/assets/missing.js",
                "/assets/..%2FPages.class",
                "/assets/..%2Fassets%2Fstatus.js",
                "/assets/status.js/more",
                "/docs/other/status.js"))
        .allSatisfy(path -> assertThat(daemon.statusOf("GET", path, "")).isIn(400, 404));
  }
}

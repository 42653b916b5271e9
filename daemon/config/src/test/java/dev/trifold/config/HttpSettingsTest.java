package dev.trifold.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.job.Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpSettingsTest {
  @TempDir Path folder;

  @Test
  void aReadTokenIsEnoughToListenBeyondLoopbackAndIsNeverShown() throws IOException {
    Config config =
        load(
            "{bind: 0.0.0.0, read_tokens: {bi: {token: poppy}}}",
            Map.of("TRIFOLD_READ_TOKEN", " daisy\n"));

    assertThat(config.http().token(Map.of())).isEmpty();
    assertThat(config.http().readTokens())
        .extracting(ReadToken::secret)
        .containsExactly("daisy", "poppy");
    assertThat(config.http() + " " + ConfigSummary.of(config)).doesNotContain("daisy", "poppy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {read_tokens: {bi: poppy}}                           | not a name with a section
          {read_tokens: {bi:poppy}}                            | not a name with a section
          {read_tokens: poppy}                                 | must be a section
          {read_tokens: {bi: {token:poppy}}}                   | has an unknown key
          {read_tokens: {bi: {token: poppy, namespace: hr}}}   | has an unknown key
          {read_tokens: {bi: {token: poppy, token_file: f}}}   | either token or token_file
          {read_tokens: {bi: {namespaces: hr}}}                | either token or token_file
          {read_tokens: {bi: {token: ""}}}                     | token has no value
          {read_tokens: {bi: {token: poppy, namespaces: []}}}  | namespaces is empty
          {read_tokens: {bi: {token: poppy, namespaces: ""}}}  | namespaces is empty
          {tls_cert: chain.pem}                                | both a certificate and its key
          """)
  void aMistakeIsNamedWithoutTheSecret(String section, String problem) {
    assertThatThrownBy(() -> load(section, Map.of()))
        .hasMessageContaining(problem)
        .hasMessageNotContaining("poppy");
  }

  private Config load(String section, Map<String, String> environment) throws IOException {
    Path file = Files.writeString(folder.resolve("trifold.yaml"), "http: " + section);
    return ConfigReader.load(Optional.of(file), Flags.NONE, environment, Jobs.PLUGINS);
  }
}

package dev.trifold.store.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.error.TrifoldException;
import dev.trifold.job.Jobs;
import dev.trifold.plugins.Plugins;
import dev.trifold.settings.Environment;
import dev.trifold.storage.AzureAuthority;
import dev.trifold.storage.Location;
import dev.trifold.store.azure.AzureEnvironment.Account;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AzureEnvironmentTest {
  private static final String CONNECTION = "AZURE_STORAGE_CONNECTION_STRING";

  @ParameterizedTest
  @CsvSource({
    "az://c/t/_delta_log/, abfss://c@mine.dfs.core.windows.net/t",
    "abfs://c/t, abfss://c@mine.dfs.core.windows.net/t",
    "abfss://c@other/t, abfss://c@other.dfs.core.windows.net/t",
    "az://c@Other.blob.core.windows.net/t, abfss://c@other.dfs.core.windows.net/t",
    "wasb://c@a.blob.core.chinacloudapi.cn/t, wasbs://c@a.blob.core.chinacloudapi.cn/t",
    "abfss://Sales@onelake.dfs.fabric.microsoft.com/x.Lakehouse/t, abfss://Sales@onelake.dfs.fabric.microsoft.com/x.Lakehouse/t"
  })
  void aLocationIsSpelledAsReadersOpenIt(String typed, String recorded) {
    assertThat(locate(typed, Map.of("AZURE_STORAGE_ACCOUNT", " Mine "))).hasToString(recorded);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "az://c/t",
        "abfss://user:hunter2@a.dfs.core.windows.net/t",
        "abfss://c@a.dfs.core.windows.net?hunter2",
        "abfss://c@a.dfs.core.windows.net/t?sp=r&sig=hunter2",
        "https://a.blob.core.windows.net/c/t?sig=hunter2",
        "abfss://c@hunter2.example.com/t"
      })
  void aBadLocationIsRefusedAndNotQuoted(String typed) {
    assertThatThrownBy(() -> locate(typed, Map.of()))
        .isInstanceOfSatisfying(
            TrifoldException.class, e -> assertThat(e.code()).isEqualTo("bad_location"))
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"AccountName=a;AccountKey=aw==;\" | https://a.blob.core.windows.net",
        "accountname=a; EndpointSuffix=core.usgovcloudapi.net | https://a.blob.core.usgovcloudapi.net",
        "BlobEndpoint=https://a.blob.core.windows.net/;SharedAccessSignature=sig=x | https://a.blob.core.windows.net",
        "UseDevelopmentStorage=true | http://127.0.0.1:10000/devstoreaccount1"
      })
  void aConnectionStringNamesTheAccount(String connectionString, String endpoint) {
    assertThat(account("c", Map.of(CONNECTION, connectionString)).endpoint()).isEqualTo(endpoint);
  }

  @Test
  void aSecretIsOnlyForItsOwnAccount() {
    Map<String, String> environment =
        Map.of(
            CONNECTION,
            "AccountName=a;AccountKey=first",
            "AZURE_STORAGE_ACCOUNT",
            "b",
            "AZURE_STORAGE_SAS_TOKEN",
            "second");

    assertThat(account("c@a", environment).key()).contains("first");
    assertThat(account("c@b", environment).sas()).contains("second");
    assertThat(
            List.of(
                account("c@z", environment), account("c@a.dfs.core.chinacloudapi.cn", environment)))
        .allMatch(other -> other.key().isEmpty() && other.sas().isEmpty());
    assertThatThrownBy(() -> account("c@a.dfs.example.com", environment))
        .hasMessageContaining("no credentials are sent there");
  }

  private static Account account(String authority, Map<String, String> environment) {
    return new AzureEnvironment(environment).accountOf(AzureAuthority.parse(authority));
  }

  private static Location locate(String typed, Map<String, String> environment) {
    return new Plugins(
            Jobs.PLUGINS.sources(),
            List.of(new AzureProvider(Environment.of(environment))),
            List.of(),
            List.of())
        .locate(typed);
  }
}

package dev.trifold.server.tables;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.trifold.catalog.TableNames;
import dev.trifold.delta.TestTable;
import dev.trifold.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest extends SchedulerFixture {
  private static final String BRONZE = "bronze/crm/customers";
  private static final String SILVER = "silver/crm/customers";
  private static final String TWO_PREFIXES =
      "defaults: {to: iceberg}\nprefixes: [s3://lake/bronze, s3://lake/silver]";

  private final TestTable silver = create(SILVER);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "namespace: '{1}_{2}' | silver_crm.customers",
        "namespace: lake, name: '{1}_{Parent}_{table}' | lake.silver_crm_customers",
        "namespace: '{4}' | default.customers"
      },
      quoteCharacter = '"')
  void templatesTakeTheFoldersBelowThePrefix(String settings, String name) {
    start("prefixes: [{path: s3://lake, to: iceberg, " + settings + "}]");

    assertThat(runner(SILVER).spec().qualifiedName()).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "namespace: '{layer}'",
        "namespace: '{0}'",
        "name: '{table'",
        "name: same",
        "glue: {database: d, hudi_name: '{layer}'}"
      })
  void aTemplateThatCannotBeMeantIsAnError(String setting) {
    assertThatThrownBy(() -> start("prefixes: [{path: s3://lake, " + setting + "}]"))
        .hasMessageContaining("trifold.yaml:1")
        .hasMessageContaining("{table} and {parent}");
  }

  @Test
  void aCatalogsNameCountsFoldersFromThePrefixAndRefusesOneThatIsNotThere() {
    assertThat(TableNames.fill("{1}_{table}", silver.location(), Optional.of(LAKE)))
        .isEqualTo("silver_customers");
    assertThatThrownBy(() -> TableNames.fill("{4}", silver.location(), Optional.of(LAKE)))
        .hasMessageContaining("more folders");
  }

  @Test
  void aNameInUseStaysWithItsTableWhenANewcomerClashesAndAfterARestart() {
    start(TWO_PREFIXES);

    create(BRONZE);
    pass(ofMinutes(1));
    assertThat(served()).isEqualTo(silver.location());
    assertThat(lake().names().clashOf(runner(BRONZE).spec())).isPresent();

    start(TWO_PREFIXES);
    assertThat(served()).isEqualTo(silver.location());
  }

  @Test
  void aNewcomerThatCameWhileTheDaemonWasDownNeverGetsTheName() {
    start(TWO_PREFIXES);
    create(BRONZE);

    denyCalls("silver");
    start(TWO_PREFIXES);
    pass(ofMinutes(1));
    assertThatThrownBy(this::served).hasMessageContaining("serves none");

    allowCalls();
    pass(ofMinutes(1));
    assertThat(served()).isEqualTo(silver.location());
  }

  @Test
  void tablesThatComeTogetherGetNoNameWhicheverSearchEndsFirst() {
    create(BRONZE);

    start(TWO_PREFIXES);

    assertThatThrownBy(this::served).hasMessageContaining("serves none");
  }

  @Test
  void theNameIsFreeOnceItsTableIsGone() {
    start(TWO_PREFIXES);
    TestTable bronze = create(BRONZE);
    storage.deleteTree(silver.location());

    start(TWO_PREFIXES);

    assertThat(served()).isEqualTo(bronze.location());
  }

  @Test
  void theNameIsFreeOnceItsTableHasAnother() {
    start(TWO_PREFIXES);
    TestTable bronze = create(BRONZE);
    pass(ofMinutes(1));

    registrar()
        .change(silver.location(), JsonNodeFactory.instance.objectNode().put("name", "clients"));

    assertThat(served()).isEqualTo(bronze.location());
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"vers", "", "{\"version\":2}"})
  void aFileOfNamesThatCannotBeReadStopsNothingAndIsLeftAsItIs(String content) throws IOException {
    Path file = Files.writeString(folder.resolve("names.json"), content);

    start(TWO_PREFIXES);

    assertThat(served()).isEqualTo(silver.location());
    assertThat(file).hasContent(content);
  }

  private Location served() {
    return lake().names().find("crm", "customers").orElseThrow().spec().location();
  }
}

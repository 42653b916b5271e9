package dev.trifold.catalog.glue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trifold.catalog.NameTemplate;
import dev.trifold.settings.ConfigNode;
import dev.trifold.settings.Environment;
import dev.trifold.settings.Setting;
import dev.trifold.settings.Settings;
import dev.trifold.storage.Location;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GlueSettingsTest {
  private static final Location TABLE = Location.parse("s3://my-lake/Sales EU/Orders-2024");

  @Test
  void theFormatsGetDifferentNamesByDefault() {
    GlueSettings settings = named(" Lake ", "", "");

    assertThat(settings.names().database()).isEqualTo("lake");
    assertThat(settings.names().of(TABLE, "iceberg")).isEqualTo("orders_2024_iceberg");
    assertThat(settings.names().of(TABLE, "hudi")).isEqualTo("orders_2024_hudi");
  }

  @Test
  void aTemplateTakesTheFolderAndItsParentOrBucket() {
    GlueSettings settings = named("lake", " {Parent}__{TABLE} ", "");

    assertThat(settings.names().of(TABLE, "iceberg")).isEqualTo("sales_eu__orders_2024");
    assertThat(settings.names().of(TABLE.parent(), "iceberg")).isEqualTo("my_lake__sales_eu");
    assertThat(settings.names().of(Location.parse("/a/{parent}"), "iceberg"))
        .isEqualTo("a___parent_");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{name}", "{table", "a.b", "a-b", "a\nb"})
  void aTemplateThatGivesNoValidNameIsRefused(String template) {
    assertThatThrownBy(() -> named("lake", template, ""))
        .hasMessageContaining("{table} and {parent}");
  }

  @Test
  void aTableThatAnotherCatalogNamesIsCalledThat() {
    Settings named = NameTemplate.named("main.sales", "Orders", Settings.NONE);

    assertThat(
            new GlueProvider(Environment.ofProcess(), List.of("iceberg"))
                .settingsIn("lake", named)
                .names()
                .of(TABLE, "iceberg"))
        .isEqualTo("orders_iceberg");
  }

  @Test
  void oneNameForBothFormatsIsRefused() {
    assertThatThrownBy(() -> named("lake", "{table}_HUDI", ""))
        .hasMessageContaining("the same name");
  }

  @Test
  void aNameBeyondGluesLimitIsRefused() {
    assertThatThrownBy(
            () -> named("lake", "", "").names().of(TABLE.resolve("x".repeat(251)), "hudi"))
        .hasMessageContaining("longer than 255");
  }

  private static GlueSettings named(String database, String iceberg, String hudi) {
    var provider = new GlueProvider(Environment.ofProcess(), List.of("iceberg", "hudi"));
    Settings settings =
        Settings.NONE.with(new Setting<>("glue.database", ConfigNode::text), database);
    for (var name : Map.of("iceberg", iceberg, "hudi", hudi).entrySet()) {
      if (!name.getValue().isEmpty()) {
        settings =
            settings.with(
                new Setting<>("glue." + name.getKey() + "_name", ConfigNode::text),
                name.getValue().strip());
      }
    }
    provider.checkTogether(settings);
    return provider.settingsIn(database, settings);
  }
}

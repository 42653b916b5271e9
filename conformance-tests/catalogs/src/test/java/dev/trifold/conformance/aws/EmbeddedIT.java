package dev.trifold.conformance.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trifold.api.Trifold;
import dev.trifold.api.VerifyReport;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** The Java API reaches a store and a catalog by what its builder is given. */
class EmbeddedIT {
  @Test
  void theBuilderTakesEndpointsCredentialsAnOutputAndACatalog() {
    var asked = new AtomicInteger();
    AwsCredentialsProvider keys =
        () -> {
          asked.incrementAndGet();
          return AwsBasicCredentials.create("test", "test");
        };
    try (var server = new FakeGlue();
        var lake = new GlueFixture(server.endpoint());
        Trifold trifold =
            Trifold.builder()
                .endpoint("s3", Servers.S3.endpoint())
                .endpoint("glue", server.endpoint())
                .credentials(keys)
                .set("s3.region", "us-east-1")
                .output(lake.bucket + "/away/{table}")
                .catalog("glue", lake.database)
                .build()) {
      String table = lake.orders().location().toString();

      assertThat(trifold.sync(table))
          .singleElement()
          .satisfies(report -> assertThat(report.message()).isEmpty());

      assertThat(trifold.verify(table))
          .map(VerifyReport::status)
          .containsExactly(VerifyReport.Status.OK);
      assertThat(
              lake.client
                  .getTable(get -> get.databaseName(lake.database).name("orders_iceberg"))
                  .table()
                  .parameters()
                  .get("metadata_location"))
          .startsWith(lake.bucket + "/away/orders/metadata/");
      assertThat(asked).hasPositiveValue();
    }
  }
}

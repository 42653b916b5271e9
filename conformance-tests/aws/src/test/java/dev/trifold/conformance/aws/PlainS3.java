package dev.trifold.conformance.aws;

import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** S3 clients for the tests' own servers, which share no code with the product. */
final class PlainS3 {
  private PlainS3() {}

  static S3Client client(String endpoint, AwsCredentials credentials) {
    return S3Client.builder()
        .endpointOverride(URI.create(endpoint))
        .forcePathStyle(true)
        .region(Region.US_EAST_1)
        .credentialsProvider(() -> credentials)
        .build();
  }
}

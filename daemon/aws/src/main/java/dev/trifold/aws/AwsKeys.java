package dev.trifold.aws;

import dev.trifold.settings.Setting;

/** The settings that every AWS service shares. They stand in the section of S3. */
public final class AwsKeys {
  public static final Setting<String> REGION =
      Setting.text(
          "s3.region",
          "--region",
          "<region>",
          "The AWS region. Default: AWS_REGION, or the profile's.");
  public static final Setting<String> ROLE_ARN =
      Setting.text(
          "s3.role_arn", "--role-arn", "<arn>", "An IAM role to assume for S3, Glue and SQS.");

  private AwsKeys() {}
}

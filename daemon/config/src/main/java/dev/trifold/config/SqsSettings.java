package dev.trifold.config;

import dev.trifold.settings.ConfigNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The SQS queue to read.
 *
 * @param region present if the URL names one
 * @param endpoint the server in the URL, unless that is one of AWS's usual ones
 */
public record SqsSettings(String queueUrl, Optional<String> region, Optional<String> endpoint) {
  private static final String NAME = "[\\w-]{1,80}(?:\\.fifo)?";
  private static final Pattern ARN =
      Pattern.compile("arn:(aws|aws-cn|aws-us-gov):sqs:([a-z0-9-]+):([0-9]{12}):(" + NAME + ")");
  private static final Pattern URL =
      Pattern.compile(
          "(?i)(https?://([a-z0-9.-]+|\\[[0-9a-f:]+])(?::[0-9]{1,5})?)(?:/[\\w-]+){1,3}/" + NAME);
  private static final Pattern REGION =
      Pattern.compile("(?:^|\\.)([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\.");
  private static final Pattern USUAL_HOST =
      Pattern.compile("(sqs\\.[\\w-]+|[\\w-]+\\.queue)\\.amazonaws\\.com(\\.cn)?");

  /** Empty if neither the flag nor the section names a queue. */
  static Optional<SqsSettings> read(Optional<ConfigNode> flag, ConfigNode section) {
    section.allowing(List.of("queue"));
    return flag.or(
            () -> section.isBlank() ? Optional.empty() : Optional.of(section.require("queue")))
        .map(SqsSettings::of);
  }

  /** The last part of the URL. */
  public String name() {
    return queueUrl.substring(queueUrl.lastIndexOf('/') + 1);
  }

  private static SqsSettings of(ConfigNode queue) {
    String url = urlOf(queue.text().replaceFirst("/+$", ""));
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      // Not quoted, since a URL can hold a password.
      throw queue.error(
          "The SQS queue is not given by its URL or its ARN.",
          "Write it like https://sqs.eu-west-1.amazonaws.com/123456789012/trifold.");
    }
    String host = parts.group(2).toLowerCase(Locale.ROOT);
    return new SqsSettings(
        url,
        REGION.matcher(host).results().findFirst().map(found -> found.group(1)),
        USUAL_HOST.matcher(host).matches() ? Optional.empty() : Optional.of(parts.group(1)));
  }

  private static String urlOf(String typed) {
    Matcher arn = ARN.matcher(typed);
    if (!arn.matches()) {
      return typed;
    }
    String domain = arn.group(1).equals("aws-cn") ? "amazonaws.com.cn" : "amazonaws.com";
    return "https://sqs.%s.%s/%s/%s".formatted(arn.group(2), domain, arn.group(3), arn.group(4));
  }
}

package dev.trifold.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Decodes the {@code %XX} escapes of a URI path. A plus stays a plus. */
public final class PercentEscapes {
  private PercentEscapes() {}

  /** Decodes once, as UTF-8. A percent sign that starts no escape stays as it is. */
  public static String decode(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] bytes = text.getBytes(UTF_8);
    int length = 0;
    int next = 0;
    while (next < bytes.length) {
      if (bytes[next] == '%'
          && next + 2 < bytes.length
          && HexFormat.isHexDigit(bytes[next + 1])
          && HexFormat.isHexDigit(bytes[next + 2])) {
        bytes[length++] =
            (byte)
                (HexFormat.fromHexDigit(bytes[next + 1]) * 16
                    + HexFormat.fromHexDigit(bytes[next + 2]));
        next += 3;
      } else {
        bytes[length++] = bytes[next++];
      }
    }
    return new String(bytes, 0, length, UTF_8);
  }
}

package dev.trifold.cli.ddl;

import dev.trifold.error.ErrorCode;
import dev.trifold.error.TrifoldException;
import java.util.HexFormat;

/** Each language's own way to keep a text from being read as code. */
final class Quoting {
  private Quoting() {}

  /** One word of a POSIX shell. */
  static String shellWord(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  static String trinoName(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A backslash is an ordinary character to Trino, but for a Unicode literal. */
  static String trinoText(String text) {
    String doubled = text.replace("'", "''");
    if (text.chars().noneMatch(Character::isISOControl)) {
      return "'" + doubled + "'";
    }
    var literal = new StringBuilder("U&'");
    for (int i = 0; i < doubled.length(); i++) {
      char c = doubled.charAt(i);
      if (c == '\\' || Character.isISOControl(c)) {
        literal.append('\\').append(HexFormat.of().toHexDigits(c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('\'').toString();
  }

  /** A name in Spark SQL or Athena's DDL. */
  static String hiveName(String name) {
    if (name.contains("${")) {
      throw TrifoldException.usage(
          ErrorCode.BAD_OPTION,
          "The name '" + name + "' holds '${', which Hive's dialects replace even inside quotes.",
          "Choose another name.");
    }
    return '`' + name.replace("`", "``") + '`';
  }

  static String hiveName(String database, String table) {
    return hiveName(database) + "." + hiveName(table);
  }

  /**
   * A string in Spark SQL or Athena's DDL. A doubled quote would only join two strings there, and a
   * dollar sign can start a variable.
   */
  static String hiveText(String text) {
    var literal = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\'' || c == '\\') {
        literal.append('\\').append(c);
      } else if (c == '$' || Character.isISOControl(c)) {
        literal.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('\'').toString();
  }
}

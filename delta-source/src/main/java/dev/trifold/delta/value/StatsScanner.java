package dev.trifold.delta.value;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.trifold.delta.action.JsonBytes;
import dev.trifold.delta.action.JsonKey;
import dev.trifold.delta.value.ClaimedStats.Section;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.math.BigDecimal;
import java.time.DateTimeException;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of {@link StatsParser}. It reads the log's bytes as they are, and expects columns
 * in the schema's order. What makes a value safe as a bound is left to {@link BoundParser}.
 */
final class StatsScanner {
  /** Partition columns and some types have no statistics, so a few may be passed over. */
  private static final int GUESSES = 4;

  private static final JsonKey ROWS = new JsonKey("numRecords");
  private static final JsonKey TIGHT = new JsonKey("tightBounds");
  private static final JsonKey MINIMUMS = new JsonKey("minValues");
  private static final JsonKey MAXIMUMS = new JsonKey("maxValues");
  private static final JsonKey NULL_COUNTS = new JsonKey("nullCount");

  /** A double holds these exactly, so that one division by them is rounded right. */
  private static final double[] POWERS_OF_TEN = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17
  };

  private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;

  private final JsonBytes json;
  private final int stringPrefix;

  StatsScanner(JsonBytes json, int stringPrefix) {
    this.json = json;
    this.stringPrefix = stringPrefix;
  }

  /** Returns false if the text is unusual, which leaves the claims half read. */
  boolean scan(StatsNode root, ClaimedStats claimed) {
    try {
      for (boolean more = json.enter(); more; more = json.hasMore()) {
        if (json.take(ROWS)) {
          claimed.rows = json.wholeNumber();
        } else if (json.take(MINIMUMS)) {
          read(root, Section.MINIMUMS, claimed.of(Section.MINIMUMS));
        } else if (json.take(MAXIMUMS)) {
          read(root, Section.MAXIMUMS, claimed.of(Section.MAXIMUMS));
        } else if (json.take(NULL_COUNTS)) {
          read(root, Section.NULL_COUNTS, claimed.of(Section.NULL_COUNTS));
        } else if (json.take(TIGHT)) {
          claimed.tight &= json.peek() != 'f';
          json.skipValue();
        } else {
          json.key();
          json.skipValue();
        }
      }
      return json.isAtEnd();
    } catch (JsonBytes.Unusual e) {
      return false;
    }
  }

  private void read(StatsNode struct, Section section, @Nullable Object[] into) {
    if (json.peek() != '{') {
      json.skipValue();
      return;
    }
    StatsNode expected = struct.firstChild;
    for (boolean more = json.enter(); more; more = json.hasMore()) {
      StatsNode node =
          expected != null && json.take(expected.key) ? expected : readOtherKey(struct, expected);
      if (node == null) {
        json.skipValue();
        continue;
      }
      expected = node.next;
      if (node.leaf == null) {
        read(node, section, into);
      } else if (section != Section.NULL_COUNTS) {
        into[node.index] = bound(node.leaf, section == Section.MAXIMUMS);
      } else if (json.isAtNumber()) {
        into[node.index] = json.wholeNumber();
      } else {
        json.skipValue();
      }
    }
  }

  private @Nullable StatsNode readOtherKey(StatsNode struct, @Nullable StatsNode expected) {
    StatsNode guess = expected == null ? null : expected.next;
    for (int i = 1; i < GUESSES && guess != null; i++) {
      if (json.take(guess.key)) {
        return guess;
      }
      guess = guess.next;
    }
    return struct.children.get(json.key());
  }

  private @Nullable Object bound(Field field, boolean upper) {
    if (json.isAtNumber()) {
      json.number();
      return ofNumber(field, upper);
    }
    if (json.isAtString()) {
      json.string();
      return ofString(field, upper);
    }
    int first = json.peek();
    json.skipValue();
    boolean isBoolean = first == 't' || first == 'f';
    return (isBoolean && field.type() == Type.Simple.BOOLEAN)
        ? Boolean.valueOf(first == 't')
        : null;
  }

  private @Nullable Object ofNumber(Field field, boolean upper) {
    if (field.type() instanceof Type.Decimal decimal) {
      return BoundParser.decimal(
          json.isExact()
              ? BigDecimal.valueOf(json.unscaled(), json.scale())
              : new BigDecimal(json.text()),
          decimal,
          upper);
    }
    return switch ((Type.Simple) field.type()) {
      case BYTE, SHORT, INT -> json.isWhole() ? asInt(json.asLong()) : null;
      case LONG -> json.isWhole() ? Long.valueOf(json.asLong()) : null;
      case FLOAT -> BoundParser.single(NumberInput.parseFloat(json.text(), true), upper);
      case DOUBLE -> BoundParser.twice(asDouble(), field, upper);
      default -> null;
    };
  }

  private @Nullable Object ofString(Field field, boolean upper) {
    Type type = field.type();
    try {
      if (type == Type.Simple.STRING && !field.collated()) {
        return json.isAscii() && StringBounds.isUncut(json.length(), stringPrefix)
            ? json.text()
            : BoundParser.string(json.text(), upper, stringPrefix);
      } else if (type == Type.Simple.DATE) {
        return UsualDateTimes.date(json);
      } else if (type == Type.Simple.TIMESTAMP || type == Type.Simple.TIMESTAMP_NTZ) {
        return BoundParser.timestamp(UsualDateTimes.timestamp(json), type, upper);
      }
      return null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static @Nullable Integer asInt(long value) {
    return value == (int) value ? Integer.valueOf((int) value) : null;
  }

  private double asDouble() {
    return json.isExact() && Math.abs(json.unscaled()) <= MAX_EXACT_IN_DOUBLE
        ? (double) json.unscaled() / POWERS_OF_TEN[json.scale()]
        : NumberInput.parseDouble(json.text(), true);
  }
}

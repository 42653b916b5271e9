package dev.trifold.delta.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.trifold.delta.action.LogJson;
import dev.trifold.delta.value.ClaimedStats.Section;
import dev.trifold.model.Column;
import dev.trifold.model.ColumnStats;
import dev.trifold.model.Type;
import dev.trifold.model.Type.Field;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Parses an add's {@code stats} in one pass, straight into bounds. Statistics are optional, so what
 * cannot be parsed or trusted is unknown, never an error and never zero. Safe for many threads.
 */
public final class StatsParser {
  /** The row count, and the statistics of each leaf column or of none. */
  public record Parsed(OptionalLong rows, List<ColumnStats> columns) {
    public static final Parsed NONE = new Parsed(OptionalLong.empty(), List.of());
  }

  /** A struct of the schema, with its children by physical name, or a leaf. */
  private static final class Node {
    final Map<String, Node> children = new HashMap<>();
    final SerializedString name;

    /**
     * Writers keep the schema's order, and Jackson matches an expected name without decoding it.
     */
    @Nullable Node firstChild;

    @Nullable Node next;

    @Nullable Field leaf;

    /** Among all leaves. */
    int index;

    private @Nullable Node lastChild;

    Node(String name) {
      this.name = new SerializedString(name);
    }

    Node append(String childName) {
      var child = new Node(childName);
      if (lastChild == null) {
        firstChild = child;
      } else {
        lastChild.next = child;
      }
      lastChild = child;
      return child;
    }
  }

  private final Node root = new Node("");
  private final int leafCount;
  private final int stringPrefix;

  public StatsParser(Type.Struct schema, int stringPrefix) {
    this.stringPrefix = stringPrefix;
    List<Column> leaves = Column.leavesOf(schema);
    leafCount = leaves.size();
    for (int i = 0; i < leafCount; i++) {
      // The protocol gives no unit for an interval's bounds, and Spark writes none.
      if (IntervalType.isOf(leaves.get(i).field())) {
        continue;
      }
      Node node = root;
      for (String name : leaves.get(i).physicalPath()) {
        node = node.children.computeIfAbsent(name, node::append);
      }
      node.leaf = leaves.get(i).field();
      node.index = i;
    }
  }

  public Parsed parse(char[] text, boolean hasDeletionVector) {
    var claimed = new ClaimedStats(leafCount, hasDeletionVector);
    try (JsonParser parser = LogJson.FACTORY.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return Parsed.NONE;
      }
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken token = parser.nextToken();
        switch (name) {
          case "numRecords" ->
              claimed.rows = token == JsonToken.VALUE_NUMBER_INT ? parser.getLongValue() : -1;
          case "tightBounds" -> claimed.tight &= token != JsonToken.VALUE_FALSE;
          case "minValues" -> read(parser, root, Section.MINIMUMS, claimed);
          case "maxValues" -> read(parser, root, Section.MAXIMUMS, claimed);
          case "nullCount" -> read(parser, root, Section.NULL_COUNTS, claimed);
          default -> {}
        }
        parser.skipChildren();
      }
    } catch (IOException | NumberFormatException e) {
      return Parsed.NONE;
    }
    return trusted(claimed);
  }

  private static Parsed trusted(ClaimedStats claimed) {
    return new Parsed(
        claimed.rows < 0 ? OptionalLong.empty() : OptionalLong.of(claimed.rows), claimed.columns());
  }

  private void read(JsonParser parser, Node struct, Section section, ClaimedStats claimed)
      throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return;
    }
    @Nullable Object[] into = claimed.of(section);
    Node expected = struct.firstChild;
    while (true) {
      Node node =
          parser.nextFieldName((expected == null ? struct : expected).name) ? expected : null;
      if (!parser.hasToken(JsonToken.FIELD_NAME)) {
        return;
      }
      node = node == null ? struct.children.get(parser.currentName()) : node;
      JsonToken token = parser.nextToken();
      if (node != null) {
        expected = node.next;
        if (node.leaf == null) {
          read(parser, node, section, claimed);
        } else if (section != Section.NULL_COUNTS) {
          into[node.index] =
              BoundParser.read(parser, node.leaf, section == Section.MAXIMUMS, stringPrefix);
        } else if (token == JsonToken.VALUE_NUMBER_INT) {
          into[node.index] = parser.getLongValue();
        }
      }
      parser.skipChildren();
    }
  }
}

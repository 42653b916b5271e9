package dev.trifold.parquet.footer;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;

/** What a file says that a leaf's values mean, in its logical type or its older converted type. */
public enum Annotation {
  NONE,
  INT_8,
  INT_16,
  INT_32,
  INT_64,
  UINT_8,
  UINT_16,
  UINT_32,
  UINT_64,
  DECIMAL,
  FLOAT16,
  DATE,
  TIME,
  TIMESTAMP_MILLIS,
  TIMESTAMP_MICROS,
  TIMESTAMP_NANOS,
  STRING,
  ENUM,
  JSON,
  BSON,
  /** Parquet's UNKNOWN: the column has only nulls. */
  NULLS,
  /** One that no column type has a use for, such as UUID, or that is newer than our Parquet. */
  OTHER,
  /** The two spellings disagree. Some readers go by one, and some by the other. */
  CONTRADICTORY;

  public static Annotation of(SchemaElement leaf) {
    Annotation converted = leaf.isSetConverted_type() ? of(leaf.getConverted_type()) : NONE;
    if (!leaf.isSetLogicalType()) {
      return converted;
    }
    Annotation logical = of(leaf.getLogicalType());
    if (logical == DECIMAL) {
      DecimalType digits = leaf.getLogicalType().getDECIMAL();
      if ((leaf.isSetScale() && leaf.getScale() != digits.getScale())
          || (leaf.isSetPrecision() && leaf.getPrecision() != digits.getPrecision())) {
        return CONTRADICTORY;
      }
    }
    return converted == NONE || converted == logical ? logical : CONTRADICTORY;
  }

  /** Whether a whole number with this annotation is just that number, and may be negative. */
  public boolean isSigned() {
    return this == NONE || this == INT_8 || this == INT_16 || this == INT_32 || this == INT_64;
  }

  public boolean isUnsigned() {
    return this == UINT_8 || this == UINT_16 || this == UINT_32 || this == UINT_64;
  }

  public boolean isTimestamp() {
    return this == TIMESTAMP_MILLIS || this == TIMESTAMP_MICROS || this == TIMESTAMP_NANOS;
  }

  private static Annotation of(ConvertedType converted) {
    return switch (converted) {
      case INT_8 -> INT_8;
      case INT_16 -> INT_16;
      case INT_32 -> INT_32;
      case INT_64 -> INT_64;
      case UINT_8 -> UINT_8;
      case UINT_16 -> UINT_16;
      case UINT_32 -> UINT_32;
      case UINT_64 -> UINT_64;
      case DECIMAL -> DECIMAL;
      case DATE -> DATE;
      case TIME_MILLIS, TIME_MICROS -> TIME;
      case TIMESTAMP_MILLIS -> TIMESTAMP_MILLIS;
      case TIMESTAMP_MICROS -> TIMESTAMP_MICROS;
      case UTF8 -> STRING;
      case ENUM -> ENUM;
      case JSON -> JSON;
      case BSON -> BSON;
      default -> OTHER;
    };
  }

  private static Annotation of(LogicalType logical) {
    if (!logical.isSet()) {
      return OTHER;
    }
    return switch (logical.getSetField()) {
      case INTEGER -> of(logical.getINTEGER());
      case DECIMAL -> DECIMAL;
      case FLOAT16 -> FLOAT16;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> of(logical.getTIMESTAMP().getUnit());
      case STRING -> STRING;
      case ENUM -> ENUM;
      case JSON -> JSON;
      case BSON -> BSON;
      case UNKNOWN -> NULLS;
      default -> OTHER;
    };
  }

  private static Annotation of(IntType integer) {
    boolean signed = integer.isIsSigned();
    return switch (integer.getBitWidth()) {
      case Byte.SIZE -> signed ? INT_8 : UINT_8;
      case Short.SIZE -> signed ? INT_16 : UINT_16;
      case Integer.SIZE -> signed ? INT_32 : UINT_32;
      case Long.SIZE -> signed ? INT_64 : UINT_64;
      default -> OTHER;
    };
  }

  private static Annotation of(TimeUnit unit) {
    if (unit.isSetMICROS()) {
      return TIMESTAMP_MICROS;
    }
    return unit.isSetMILLIS() ? TIMESTAMP_MILLIS : unit.isSetNANOS() ? TIMESTAMP_NANOS : OTHER;
  }
}

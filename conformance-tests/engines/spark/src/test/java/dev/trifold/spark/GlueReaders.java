package dev.trifold.spark;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** The test runs a second time, with the Iceberg and Hudi versions of AWS Glue 5.0. */
@Tag("glue")
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@interface GlueReaders {}

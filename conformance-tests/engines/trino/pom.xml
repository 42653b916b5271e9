<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>conformance-tests</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>conformance-trino</artifactId>
  <description>Spark writes to S3, Kafka tells the daemon, and Trino reads.</description>
  <packaging>pom</packaging>

  <!-- The broker and the writer are processes that the tests start, each with its own class path. -->
  <modules>
    <module>broker</module>
    <module>writer</module>
    <module>reader</module>
  </modules>
</project>

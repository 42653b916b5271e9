<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>trifold-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>trifold-daemon-parent</artifactId>
  <description>The library, its stores and catalogs, the server and the commands.</description>
  <packaging>pom</packaging>

  <modules>
    <module>plugin-api</module>
    <module>library</module>
    <module>aws</module>
    <module>stores/s3</module>
    <module>stores/azure</module>
    <module>stores/gcs</module>
    <module>stores/hdfs</module>
    <module>catalogs/glue</module>
    <module>catalogs/hive</module>
    <module>catalogs/iceberg-rest</module>
    <module>catalogs/unity</module>
    <module>config</module>
    <module>server</module>
    <module>cli</module>
  </modules>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>${jackson.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>software.amazon.awssdk</groupId>
        <artifactId>bom</artifactId>
        <version>${aws.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- Hadoop and Kafka each name an older one. -->
      <dependency>
        <groupId>org.xerial.snappy</groupId>
        <artifactId>snappy-java</artifactId>
        <version>1.1.10.8</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>

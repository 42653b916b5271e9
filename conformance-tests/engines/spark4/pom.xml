<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trifold</groupId>
    <artifactId>conformance-tests</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>conformance-spark4</artifactId>
  <description>Spark 4 writes tables with Delta 4 and reads them back as Iceberg.</description>

  <properties>
    <spark.version>4.1.1</spark.version>
    <delta-spark.version>4.4.1</delta-spark.version>
    <spark3.module>${project.basedir}/../spark</spark3.module>
    <!-- A Spark on tiny tables keeps only one core busy. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <!-- Only so that the reactor builds the product first. It runs in a class loader of its own. -->
    <dependency>
      <groupId>dev.trifold</groupId>
      <artifactId>daemon</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_4.1_2.13</artifactId>
      <version>${delta-spark.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
      <version>${iceberg.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testResources>
      <testResource>
        <directory>${spark3.module}/src/main/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <!--
        The two Sparks are not binary compatible, so the other module's helpers are compiled again
        here: all its classes but the tests and the programs.
      -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${spark3.module}/src/main/java</root>
                <root>${spark3.module}/src/test/java</root>
              </compileSourceRoots>
              <testExcludes>
                <exclude>%regex[(?!.*Delta4).*Test\.java]</exclude>
                <exclude>**/BikeTrips.java</exclude>
                <exclude>**/ReaderPlanning.java</exclude>
              </testExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The tests run the packaged product, so they come after the package phase. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${test.jvm.options} "@${spark3.module}/jvm.options"</argLine>
          <systemPropertyVariables>
            <trifold.version>${project.version}</trifold.version>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

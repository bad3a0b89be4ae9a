<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.sparkrsd</groupId>
    <artifactId>spark-rsd-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>integration-tests</artifactId>
  <description>One tree of tests that run the shaded jar; each module below brings another Spark.</description>
  <packaging>pom</packaging>

  <modules>
    <module>spark-3.5</module>
    <module>spark-3.5-scala-2.13</module>
    <module>spark-4.0</module>
  </modules>

  <properties>
    <spark.version>${spark3.version}</spark.version>
    <scala.version>2.12</scala.version>
    <shared.tests>${project.basedir}/../src/test</shared.tests>
    <spark.home>${project.build.directory}/spark-home</spark.home>
    <maven.test.skip>${skipTests}</maven.test.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <!-- Only Spark has runtime scope, so that SPARK_HOME gets its jars and nothing else. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.version}</artifactId>
      <version>${spark.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.github.sparkrsd</groupId>
      <artifactId>spark-rsd</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.sparkrsd</groupId>
      <artifactId>examples</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.github.sparkrsd</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.wiremock</groupId>
      <artifactId>wiremock-standalone</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${shared.tests}/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>${shared.tests}/resources</directory>
      </testResource>
    </testResources>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <skipIfEmpty>true</skipIfEmpty>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
          <executions>
            <execution>
              <id>spark-home</id>
              <phase>pre-integration-test</phase>
              <goals>
                <goal>copy-dependencies</goal>
              </goals>
              <configuration>
                <skip>${skipITs}</skip>
                <silent>true</silent>
                <includeScope>runtime</includeScope>
                <outputDirectory>${spark.home}/jars</outputDirectory>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.5.3</version>
          <executions>
            <execution>
              <goals>
                <goal>integration-test</goal>
                <goal>verify</goal>
              </goals>
            </execution>
          </executions>
          <configuration>
            <argLine>${test.jvm.options} ${spark.jvm.options} -Xms1g -Xmx2g -Duser.timezone=UTC</argLine>
            <classesDirectory>${project.build.outputDirectory}</classesDirectory>
            <!-- Executors must start on the JDK of the tests, not on the one that runs Maven. -->
            <excludedEnvironmentVariables>JAVA_HOME</excludedEnvironmentVariables>
            <environmentVariables>
              <SPARK_HOME>${spark.home}</SPARK_HOME>
              <SPARK_SCALA_VERSION>${scala.version}</SPARK_SCALA_VERSION>
              <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            </environmentVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>

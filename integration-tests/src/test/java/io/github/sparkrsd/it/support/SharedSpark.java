package io.github.sparkrsd.it.support;

import io.github.sparkrsd.testing.Project;
import java.io.File;
import org.apache.spark.sql.SparkSession;

/** The one Spark context of the test JVM. */
public final class SharedSpark {
  private static final SparkSession ROOT = startSession();

  private SharedSpark() {}

  /** A session with its own settings, views and catalogs, made the active one. */
  public static SparkSession newSession() {
    SparkSession session = ROOT.newSession();
    SparkSession.setActiveSession(session);
    return session;
  }

  private static SparkSession startSession() {
    return SparkSession.builder()
        .master(System.getProperty("spark.master", "local[2]"))
        .config(
            "spark.executor.extraClassPath",
            Project.getConnectorJar()
                + File.pathSeparator
                + Project.resolvePath("benchmarks/target/classes"))
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.datetime.java8API.enabled", true)
        .config("spark.sql.maxMetadataStringLength", 10_000)
        .config("spark.sql.warehouse.dir", "target/spark-warehouse")
        // Otherwise Spark 4 compiles its generated code anew for each session.
        .config("spark.sql.artifact.isolation.enabled", false)
        .getOrCreate();
  }
}

package io.github.sparkrsd.examples;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A job for spark-submit that adds coordinates to a CSV file of addresses. */
public final class GeocodeJob {
  private GeocodeJob() {}

  public static void main(String[] args) {
    if (args.length != 3) {
      System.err.println("Usage: GeocodeJob ADDRESSES.csv LOOKUP.rsd OUTPUT");
      System.exit(2);
    }
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> inputRows = spark.read().options(ExportJob.TEXT_OPTIONS).csv(args[0]);
    Dataset<Row> lookup = spark.read().format("rsd").load(args[1]);

    // "address" is an input of the lookup, so the join makes one request per distinct address.
    inputRows.join(lookup, "address", "left").write().options(ExportJob.TEXT_OPTIONS).csv(args[2]);
  }
}

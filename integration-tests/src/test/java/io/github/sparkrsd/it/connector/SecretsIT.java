package io.github.sparkrsd.it.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.it.support.SparkTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.util.JsonProtocol;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The UI and the event log are both built from the listener events checked here. */
class SecretsIT extends SparkTestBase {
  private static final String SECRET = "S3CRET";

  private final List<String> log = new CopyOnWriteArrayList<>();
  private final SparkListener recorder =
      new SparkListener() {
        @Override
        public void onJobStart(SparkListenerJobStart event) {
          onOtherEvent(event);
        }

        @Override
        public void onOtherEvent(SparkListenerEvent event) {
          log.add(JsonProtocol.sparkEventToJsonString(event));
        }
      };

  private String script;

  @BeforeEach
  void startRecording() {
    script =
        Shop.serveEvents(api, Shop.createSixHourlyEvents(2))
            .withAttribute("Header:Name#", "X-Key")
            .withAttribute("Header:Value#", SECRET + "[_connection.ShopKey]")
            .toText();
    spark.sparkContext().addSparkListener(recorder);
  }

  @AfterEach
  void stopRecording() {
    spark.sparkContext().removeSparkListener(recorder);
  }

  private List<String> findLeaks() throws Exception {
    spark.sparkContext().listenerBus().waitUntilEmpty();
    assertThat(log).anyMatch(event -> event.contains("physicalPlanDescription"));
    assertThat(api.getRequests())
        .isNotEmpty()
        .allMatch(request -> request.getHeader("X-Key").equals(SECRET + SECRET));
    return log.stream().filter(event -> event.contains(SECRET)).toList();
  }

  @Test
  void redactsSecretsOfReadsAndViews() throws Exception {
    spark.conf().set("spark.sql.redaction.options.regex", "mine");
    Dataset<Row> table =
        createReader("script", script, "ShopKey", SECRET, "customUrlParams", "k=" + SECRET).load();
    table.createOrReplaceTempView("shown");
    Path file = Files.writeString(directory.resolve("t.rsd"), script);
    spark.sql(
        "CREATE TEMPORARY VIEW created USING rsd OPTIONS (path '%s', shopkey '%s', CustomHeaders 'A: %2$s')"
            .formatted(file, SECRET));

    assertThat(runSql("SELECT id FROM shown JOIN created USING (id)")).containsExactly("0", "1");
    assertThat(table.queryExecution().toString()).doesNotContain(SECRET);
    assertThat(findLeaks()).isEmpty();
    assertThat(spark.conf().get("spark.sql.redaction.options.regex")).startsWith("mine|");
  }

  @Test
  void resolvesSecretReferencesInSqlAndCatalogSettings() throws Exception {
    Path file = Files.writeString(directory.resolve("t.rsd"), script);
    Path keyFile = Files.writeString(directory.resolve("key"), SECRET + "\n");
    String providerPath = "localjceks://file" + directory.resolve("store.jceks");
    Configuration configuration = new Configuration();
    configuration.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, providerPath);
    CredentialProvider provider = CredentialProviderFactory.getProviders(configuration).get(0);
    provider.createCredentialEntry("shop.key", SECRET.toCharArray());
    provider.flush();
    spark.conf().set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, providerPath);

    spark.sql(
        "CREATE TEMPORARY VIEW referenced USING rsd OPTIONS (path '%s', ShopKey '{{file:%s}}')"
            .formatted(file, keyFile));
    spark.sql("SET spark.sql.catalog.vault=io.github.sparkrsd.RsdCatalog");
    spark.sql("SET spark.sql.catalog.vault.location=" + directory);
    spark.sql("SET spark.sql.catalog.vault.connectionString=ShopKey={{credential:shop.key}}");

    assertThat(runSql("SELECT id FROM referenced JOIN vault.t USING (id)"))
        .containsExactly("0", "1");
    assertThat(runSql("EXPLAIN EXTENDED SELECT * FROM vault.t"))
        .noneMatch(row -> row.contains(SECRET));
    assertThat(findLeaks()).isEmpty();
    assertThatThrownBy(
            () -> createReader("script", script, "ShopKey", "{{credential:absent}}").load())
        .hasMessageContaining("Cannot resolve {{credential:absent}}");
  }

  @Test
  void redactsSecretsOfStreamsAndCheckpoints() throws Exception {
    spark
        .readStream()
        .format("rsd")
        .options(
            Map.of(
                "script",
                script,
                "ShopKey",
                SECRET,
                "incrementalColumn",
                "at",
                "startingTimestamp",
                "2024-01-01"))
        .load()
        .writeStream()
        .format("noop")
        .option("checkpointLocation", directory.toString())
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertThat(findLeaks()).isEmpty();
    assertThat(directory.resolve("offsets/0")).content().contains("until").doesNotContain(SECRET);
  }

  @Test
  void redactsSecretCatalogSettings() throws Exception {
    Files.writeString(directory.resolve("t.rsd"), script);
    for (String catalog : List.of("spark.sql.catalog.shop", "spark.sql.catalog.later")) {
      spark.conf().set(catalog, "io.github.sparkrsd.RsdCatalog");
      spark.conf().set(catalog + ".location", directory.toString());
      spark.conf().set(catalog + ".ShopKey", SECRET);
    }

    assertThat(runSql("SELECT id FROM shop.t")).containsExactly("0", "1");
    assertThat(runSql("DESCRIBE EXTENDED shop.t")).noneMatch(row -> row.contains(SECRET));
    assertThat(runSql("SET")).noneMatch(row -> row.contains(SECRET));
    // The batches of a stream run in a copy of the session.
    VoidFunction2<Dataset<Row>, Long> query =
        (batch, id) -> assertThat(collectRows(batch.sparkSession().table("later.t"))).hasSize(2);
    spark
        .readStream()
        .option("incrementalColumn", "at")
        .option("startingTimestamp", "2024-01-01")
        .table("shop.t")
        .writeStream()
        .foreachBatch(query)
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(findLeaks()).isEmpty();
  }
}

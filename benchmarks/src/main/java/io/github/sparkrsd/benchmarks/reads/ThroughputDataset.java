package io.github.sparkrsd.benchmarks.reads;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.data.Encoding;
import io.github.sparkrsd.benchmarks.data.Field;
import io.github.sparkrsd.benchmarks.data.RowGenerator;
import io.github.sparkrsd.benchmarks.data.RowSchema;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.measure.Timing;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import io.github.sparkrsd.testing.Rsd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The same pages served over HTTP for the connector, and saved as files for Spark's built-in
 * readers.
 */
final class ThroughputDataset implements AutoCloseable {
  /** Whether responses and files are compressed. */
  enum Compression {
    NONE,
    GZIP
  }

  private final BenchmarkContext context;
  private final RowGenerator generator;
  private final Encoding encoding;
  private final int pageCount;
  private final int pageSize;
  private final Compression compression;
  private final Path rootDirectory;
  private final Api api;
  private final Map<List<Field>, Checksum> checksums = new HashMap<>();
  private long byteCount;

  ThroughputDataset(
      BenchmarkContext context,
      RowSchema rowSchema,
      Encoding encoding,
      int pageCount,
      int pageSize,
      Compression compression)
      throws IOException {
    this.context = context;
    this.generator = new RowGenerator(rowSchema, context.seed());
    this.encoding = encoding;
    this.pageCount = pageCount;
    this.pageSize = pageSize;
    this.compression = compression;
    rootDirectory = Files.createTempDirectory(context.directory(), "volume");
    ResponseArchive archive = new ResponseArchive(context.directory());
    String coding = "Content-Encoding: " + (compression == Compression.GZIP ? "gzip" : "identity");
    for (int page = 1; page <= pageCount; page++) {
      byte[] body = encodePage(encoding, page);
      byteCount += body.length;
      archive.putResponse(
          "/rows?page=" + page,
          savePage(encoding, page, body),
          coding,
          "X-Total-Count: " + getRowCount());
    }
    api = archive.startServer(encoding.encodePage(generator, 0, 0), Duration.ZERO);
  }

  RowGenerator getGenerator() {
    return generator;
  }

  String describeSize() {
    return String.format(
        Locale.ROOT, "%,d rows, %d MB", getRowCount(), Math.round(byteCount / 1e6));
  }

  /** Returns a script that pushes all columns of every page. */
  Rsd createScript() {
    return Scripts.addPageNumberPaging(
        Scripts.createTableScript(generator.getColumns(), encoding, api.getUrl("/rows")), pageSize);
  }

  Timing measureConnector(String name, List<Field> columns) throws IOException {
    Rsd script = createScript();
    String[] names = columns.stream().map(Field::getName).toArray(String[]::new);
    return measureRead(name, columns, () -> context.readScript(script).selectExpr(names));
  }

  Timing measureDuckDb(List<Field> columns) throws IOException {
    return DuckDbReference.measureScan(
        context.stopwatch(), saveJsonLines(), columns, getRowCount());
  }

  /** Returns Spark's reads of the saved JSON rows, by name. */
  Map<String, Supplier<Dataset<Row>>> createJsonReads(List<Field> columns) throws IOException {
    String lines = saveJsonLines().toString();
    Map<String, Supplier<Dataset<Row>>> reads = new LinkedHashMap<>();
    reads.put(
        "`read.json` of lines",
        () ->
            createReader(RowGenerator.toNestedDdl(columns))
                .json(lines)
                .selectExpr(toSqlPaths(columns)));
    reads.put("of pages", () -> readPages(context, columns, getDirectory(encoding).toString()));
    return reads;
  }

  private static String[] toSqlPaths(List<Field> columns) {
    return columns.stream().map(column -> column.path().replace('/', '.')).toArray(String[]::new);
  }

  /** Times each built-in Spark reader that can read these rows, with an explicit schema. */
  Timing[] measureSparkReaders(List<Field> columns) throws IOException {
    String schema = RowGenerator.toNestedDdl(columns);
    String[] paths = toSqlPaths(columns);
    String directory = getDirectory(encoding).toString();
    return switch (encoding) {
      case XML ->
          new Timing[] {
            measureRead(
                "`read.xml`",
                columns,
                () ->
                    createReader(schema)
                        .format("xml")
                        .option("rowTag", "row")
                        .load(directory)
                        .selectExpr(paths))
          };
      case CSV ->
          new Timing[] {
            measureRead(
                "`read.csv`",
                columns,
                () ->
                    createReader(RowGenerator.toFlatDdl(columns))
                        .option("header", true)
                        .csv(directory))
          };
      case JSON, JSON_LINES -> {
        List<Timing> timings = new ArrayList<>();
        for (var read : createJsonReads(columns).entrySet()) {
          timings.add(measureRead(read.getKey(), columns, read.getValue()));
        }
        yield timings.toArray(Timing[]::new);
      }
    };
  }

  /** Spark's own read of whole JSON responses that were saved as files. */
  static Dataset<Row> readPages(BenchmarkContext context, List<Field> columns, String path) {
    return context
        .spark()
        .read()
        .schema("data array<struct<" + RowGenerator.toNestedDdl(columns) + ">>")
        .option("multiLine", true)
        .json(path)
        .selectExpr("inline(data)")
        .selectExpr(toSqlPaths(columns));
  }

  private Timing measureRead(String name, List<Field> columns, Supplier<Dataset<Row>> read)
      throws IOException {
    return context
        .stopwatch()
        .measureMedian(
            name,
            checksums.computeIfAbsent(
                columns, key -> generator.computeChecksum(getRowCount(), key)),
            read);
  }

  private DataFrameReader createReader(String schema) {
    return context.spark().read().schema(schema);
  }

  private int getRowCount() {
    return pageCount * pageSize;
  }

  private byte[] encodePage(Encoding pageEncoding, int number) {
    return pageEncoding.encodePage(generator, (number - 1) * pageSize, number * pageSize);
  }

  private Path saveJsonLines() throws IOException {
    Path lines = getDirectory(Encoding.JSON_LINES);
    if (!Files.exists(lines)) {
      for (int page = 1; page <= pageCount; page++) {
        savePage(Encoding.JSON_LINES, page, encodePage(Encoding.JSON_LINES, page));
      }
    }
    return lines;
  }

  private Path getDirectory(Encoding pageEncoding) {
    return rootDirectory.resolve(pageEncoding.name());
  }

  /** Returns the bytes as they were saved. */
  private byte[] savePage(Encoding pageEncoding, int page, byte[] body) throws IOException {
    byte[] compressed = compression == Compression.GZIP ? compressGzip(body) : body;
    Files.write(
        Files.createDirectories(getDirectory(pageEncoding))
            .resolve(page + (compression == Compression.GZIP ? ".gz" : "")),
        compressed);
    return compressed;
  }

  private static byte[] compressGzip(byte[] body) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(body);
    }
    return compressed.toByteArray();
  }

  @Override
  public void close() throws IOException {
    api.close();
  }
}

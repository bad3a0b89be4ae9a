package io.github.sparkrsd.benchmarks.reads;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sparkrsd.benchmarks.data.Checksum;
import io.github.sparkrsd.benchmarks.measure.BenchmarkContext;
import io.github.sparkrsd.benchmarks.server.Api;
import io.github.sparkrsd.benchmarks.server.ResponseArchive;
import io.github.sparkrsd.testing.Rsd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Reads whose responses, or whose parent rows, are together larger than any heap. */
public final class MemoryBenchmark {
  private static final int LARGE_VALUE_COUNT = 40;
  private static final int LARGE_VALUE_BYTES = 20_000_000;
  private static final int WIDE_PARENT_COUNT = 300_000;
  private static final int WIDE_PARENT_BYTES = 4000;
  private static final int PARENTS_PER_PAGE = 1000;
  private static final String GZIP_HEADER = "Content-Encoding: gzip";

  private MemoryBenchmark() {}

  public static void runCases(BenchmarkContext context) throws IOException {
    readLargeValues(context);
    readWideParents(context);
    NestedTypesBenchmark.runMemoryCase(context);
  }

  private static void readLargeValues(BenchmarkContext context) throws IOException {
    int valueCount = context.scaleSize(LARGE_VALUE_COUNT);
    IntFunction<String> content = id -> createText(id, LARGE_VALUE_BYTES);
    ResponseArchive archive = new ResponseArchive(context.directory());
    for (int id = 0; id < valueCount; id++) {
      archive.putResponse("/values/" + id, compressPage(id, id + 1, content), GZIP_HEADER);
    }
    try (Api api = archive.startServer(PagedDataset.EMPTY_PAGE, Duration.ZERO)) {
      Rsd script =
          Rsd.ofColumns("id:integer:/json/data/id", "content:string:/json/data/content")
              .withAttribute("JSONPath", "$.data")
              .withGetBlock(
                  """
                  <api:enum range="0..%s">
                    <api:set attr="URI" value="%s/[_value]"/>
                    <api:push op="jsonproviderGet"/>
                  </api:enum>
                  """
                      .formatted(valueCount - 1, api.getUrl("/values")));
      measureRead(context, "values of 20 MB", script, valueCount, content);
    }
  }

  /** Each child row has its parent's text, so planning cannot leave that out. */
  private static void readWideParents(BenchmarkContext context) throws IOException {
    int parentCount = context.scaleSize(WIDE_PARENT_COUNT);
    IntFunction<String> content = id -> createText(id, WIDE_PARENT_BYTES);
    ResponseArchive archive = new ResponseArchive(context.directory());
    for (int first = 0; first < parentCount; first += PARENTS_PER_PAGE) {
      archive.putResponse(
          "/parents?page=" + (first / PARENTS_PER_PAGE + 1),
          compressPage(first, Math.min(parentCount, first + PARENTS_PER_PAGE), content),
          GZIP_HEADER);
    }
    for (int id = 0; id < parentCount; id++) {
      archive.putResponse("/parents/" + id, ("{\"data\":[{\"id\":" + id + "}]}").getBytes(UTF_8));
    }
    try (Api api = archive.startServer(PagedDataset.EMPTY_PAGE, Duration.ZERO)) {
      Rsd script =
          Rsd.ofColumns("id:integer:/json/data/id", "content:string:/json/data/content")
              .withAttribute("parents.URI", api.getUrl("/parents?page=1"))
              .withAttribute("parents.JSONPath", "$.data")
              .withAttribute("parents.EnablePaging", true)
              .withAttribute("parents.pagenumberparam", "page")
              .withAttribute("children.JSONPath", "$.data")
              .withGetBlock(
                  """
                  <api:call op="jsonproviderGet" in="parents" out="parent">
                    <api:set attr="children.URI" value="%s/[parent.id]"/>
                    <api:call op="jsonproviderGet" in="children" out="child">
                      <api:set attr="child.content" value="[parent.content]"/>
                      <api:push item="child"/>
                    </api:call>
                  </api:call>
                  """
                      .formatted(api.getUrl("/parents")));
      measureRead(context, "parents of 4 KB", script, parentCount, content);
    }
  }

  private static void measureRead(
      BenchmarkContext context, String label, Rsd script, int rowCount, IntFunction<String> content)
      throws IOException {
    Checksum expected =
        Checksum.of(
            IntStream.range(0, rowCount)
                .mapToObj(id -> Arrays.<@Nullable Object>asList(id, content.apply(id))));
    String name = String.format(Locale.ROOT, "%,d %s, one run", rowCount, label);
    context
        .report()
        .addCompletion(
            context.stopwatch().measureOnce(name, expected, () -> context.readScript(script)));
  }

  private static String createText(int id, int length) {
    String prefix = id + ":";
    return prefix + "x".repeat(length - prefix.length());
  }

  private static byte[] compressPage(int fromId, int toId, IntFunction<String> content)
      throws IOException {
    String page =
        IntStream.range(fromId, toId)
            .mapToObj(id -> "{\"id\":" + id + ",\"content\":\"" + content.apply(id) + "\"}")
            .collect(Collectors.joining(",", "{\"data\":[", "]}"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(page.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}

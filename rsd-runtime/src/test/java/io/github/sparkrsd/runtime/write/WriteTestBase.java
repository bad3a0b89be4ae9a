package io.github.sparkrsd.runtime.write;

import io.github.sparkrsd.runtime.common.config.Settings;
import io.github.sparkrsd.runtime.common.io.Counters;
import io.github.sparkrsd.runtime.common.io.LocalFiles;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import io.github.sparkrsd.runtime.net.auth.HttpClientFactory;
import io.github.sparkrsd.runtime.net.http.ResponseCache;
import io.github.sparkrsd.runtime.operation.RuntimeServices;
import io.github.sparkrsd.testing.MockApi;
import io.github.sparkrsd.testing.Request;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;

/** Writes rows to a mock API through a table of pets. */
@Timeout(60)
abstract class WriteTestBase {
  static final String PUSH = "<api:push op='jsonproviderGet'/>";
  static final String ROW_BODY = "<api:set attr='data' value='[_row.json]'/>";
  static final String POST = "<api:set attr='method' value='POST'/>";
  static final String ITEM_URI = "<api:set attr='uri' value='[uri]/[_input.id]'/>";
  static final String INSERT = createBlock("POST", POST + ROW_BODY + PUSH);
  static final String UPDATE =
      createBlock("MERGE", "<api:set attr='method' value='PATCH'/>" + ITEM_URI + ROW_BODY + PUSH);
  static final String DELETE =
      createBlock("DELETE", "<api:set attr='method' value='DELETE'/>" + ITEM_URI + PUSH);

  @AutoClose final MockApi api = new MockApi();

  static String createBlock(String method, String body) {
    return "<api:script method='" + method + "'>" + body + "</api:script>";
  }

  Script parseTable(String blocks) {
    return ScriptParser.parseScript(
        ScriptSource.of(
            "pets.rsd",
            """
        <api:info>
          <attr name="id" xs:type="integer" key="true" readonly="true" other:xPath="/json/pets/id"/>
          <attr name="name"/><attr name="status"/><attr name="contenttype"/>
          <attr name="city" other:xPath="/json/pets/owner/city"/>
          <attr name="tag" other:xPath="tags[0]"/>
          <attr name="born" xs:type="date"/><attr name="seen" xs:type="datetime" other:dateformat="epoch"/>
          <attr name="weight" xs:type="double"/>
          <attr name="toys" xs:type="array<struct<kind:string,price:decimal(5,2)>>"/>
          <attr name="extra" other:valueFormat="aggregate"/>
          <input name="shop" required="true"/>
        </api:info>
        <api:set attr="uri" value="%s/pets"/><api:set attr="JSONPath" value="$.pets"/>
        <api:set attr="pagenumberparam" value="page"/><api:set attr="emptyStatusCodes" value="404"/>
        <api:script method="GET"><api:push op="jsonproviderGet"/></api:script>
        %s"""
                .formatted(api.getUrl(), blocks)));
  }

  /** {@code columns} is separated by commas, and each option is {@code name=value}. */
  static WritePlan createPlan(Script script, String columns, String... options) {
    Settings settings = Settings.NONE.withOption("maxRetries", "1");
    for (String option : options) {
      settings = settings.withOption(option.split("=", 2)[0], option.split("=", 2)[1]);
    }
    return WritePlan.of(script, settings, List.of(columns.split(",", -1)), ZoneOffset.UTC);
  }

  WritePlan createPlan(String blocks, String columns, String... options) {
    return createPlan(parseTable(blocks), columns, options);
  }

  static RowResult writeRow(WritePlan plan, @Nullable Object... values) {
    return writeRows(plan, List.of(Arrays.asList(values))).get(0);
  }

  /** Uses a deserialized copy of {@code plan}, as a task does. */
  static List<RowResult> writeRows(WritePlan plan, List<List<@Nullable Object>> rows) {
    Counters counters = new Counters();
    RuntimeServices services =
        new RuntimeServices(
            HttpClientFactory.createLocal(plan.getSettings(), new LocalFiles(), counters),
            new LocalFiles(),
            ResponseCache.createInMemory(),
            counters);
    try (RowWriter writer = new RowWriter(SerializationUtils.clone(plan), services)) {
      return writer.writeRows(rows, "key1");
    }
  }

  List<String> listRequests() {
    return api.getRequests().stream()
        .map((Request request) -> (request + " " + request.body()).strip())
        .toList();
  }
}

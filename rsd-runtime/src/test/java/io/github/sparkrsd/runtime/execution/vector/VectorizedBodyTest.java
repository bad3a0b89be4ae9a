package io.github.sparkrsd.runtime.execution.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sparkrsd.runtime.execution.analysis.DependenceAnalysis;
import io.github.sparkrsd.runtime.language.script.Script;
import io.github.sparkrsd.runtime.language.script.ScriptSource;
import io.github.sparkrsd.runtime.language.script.parse.ScriptParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorizedBodyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
          <api:if exp='[id] == 1'><api:set attr='rows@next' value='[id | add(1)]'/></api:if> ! t.rsd:3 is vectorized
          <api:null attr='id'><api:continue/></api:null> ! t.rsd:3 is vectorized
          <api:set attr='id' value='[guid()]'/> ! t.rsd:3 runs row by row (t.rsd:4 calls guid(), which is random)
          <api:set attr='sum.n' value='[sum.n | add([id])]'/> ! (t.rsd:4 carries 'sum.n' from one iteration to the next)
          <api:set attr='id' value='[names.[id]]'/> ! (t.rsd:4 computes the name of an attribute or item)
          <api:set attr='id' value='[tags#1]'/> ! (t.rsd:4 uses the multi-valued attribute 'tags#1')
          <api:call op='httpGet'/> ! (t.rsd:4 calls an operation)
          <api:first><api:continue/></api:first> ! (t.rsd:4 is in api:first)
          <api:set attr='_log.info' value='[id]'/> ! (t.rsd:4 writes to _log)
          """)
  void describesWhetherABodyIsVectorized(String statement, String expected) {
    String text =
        """
        <api:script><api:info><attr name='id'/></api:info>
        <api:script method='GET'>
        <api:call op='jsonproviderGet'>
        %s
        <api:push/></api:call></api:script></api:script>
        """
            .formatted(statement);
    Script script = ScriptParser.parseScript(ScriptSource.of("t.rsd", text));

    assertThat(VectorizedBody.describeBodies(new DependenceAnalysis(script))).endsWith(expected);
  }
}

package io.github.sparkrsd.runtime.pushdown;

import static io.github.sparkrsd.runtime.pushdown.BinderFixtures.bindConditions;
import static io.github.sparkrsd.runtime.pushdown.BinderFixtures.createBinder;
import static io.github.sparkrsd.runtime.pushdown.BinderFixtures.createCondition;
import static io.github.sparkrsd.runtime.pushdown.BinderFixtures.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
  private static final String DAY = "<input name='day' xs:type='date' default='2019-01-01'/>";
  private static final String NUMBER = "<input name='n' xs:type='integer'/>";
  private static final String EVENTS =
      """
      <attr name="at" xs:type="datetime" other:filter="from:>=,>;to:<=,<"/>
      <input name="from" xs:type="date" default="2024-01-01"/>
      <input name="to" xs:type="date" default="2024-01-02"/>
      """;
  private static final String RANGE = "/e?a=[_input.from]&b=[_input.to]";
  private static final Instant MARCH = Instant.parse("2024-03-01T06:30:15.5Z");

  @Test
  void listedValuesRunOnceEachWithinTheOtherConditions() {
    Binder binder = createBinder(NUMBER, "/[_input.n]");
    Condition[] conditions = {
      createCondition("n", "=", 7L, -2L, 7L, 30L), createCondition("n", "<", 30L)
    };

    assertThat(bindConditions(binder, conditions))
        .extracting(Binding::inputs)
        .containsExactly(Map.of("n", "-2"), Map.of("n", "7"));
    assertThat(binder.isFullyPushedDown("n", List.of(conditions))).isTrue();
    assertThat(bindConditions(binder, createCondition("n", "=", 1L), createCondition("n", "=", 2L)))
        .isEmpty();
  }

  @Test
  void closedRangesRunOncePerValueUpToTheLimit() {
    assertThat(
            bindConditions(
                createBinder(DAY, "/[_input.day]"),
                createCondition("day", ">", LocalDate.of(2024, 2, 27)),
                createCondition("day", "<=", LocalDate.of(2024, 3, 1))))
        .extracting(run -> run.inputs().get("day"))
        .containsExactly("2024-02-28", "2024-02-29", "2024-03-01");

    Binder numbers = createBinder(NUMBER, "/[_input.n]");
    assertThat(
            bindConditions(
                numbers, createCondition("n", ">", 0L), createCondition("n", "<", 10_001L)))
        .hasSize(10_000);
    assertThatThrownBy(
            () ->
                bindConditions(
                    numbers, createCondition("n", ">=", 0L), createCondition("n", "<=", 10_000L)))
        .hasMessageContainingAll("input 'n'", "10000");
    assertThatThrownBy(
            () ->
                bindConditions(
                    numbers,
                    createCondition("n", ">=", Long.MIN_VALUE),
                    createCondition("n", "<=", Long.MAX_VALUE)))
        .hasMessageContaining("input 'n'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:>=;b:<= | UTC                 | yyyy-MM-dd | 0001-01-01          | 9999-12-31
          a:>;b:<   | UTC                 | yyyy-MM-dd | 0001-01-01          | 9999-12-31
          a:>=;b:<= | Asia/Tokyo          | s          | 0001-01-01T00:00:00 | 9999-12-31T23:59:59
          a:>;b:<   | America/Los_Angeles | s          | 0001-01-01T00:00:00 | 9999-12-31T23:59:59
          a:>=;b:<= | UTC                 | dd.MM.yy   | 01.01.50            | 31.12.49
          a:>=;b:<= | UTC                 | epoch      | -62135596800        | 253402300800
          """)
  void boundsAreClampedToTheYearsOfThePattern(
      String mapping, ZoneId zone, String pattern, String expectedLower, String expectedUpper) {
    String info = "<attr name='at' xs:type='datetime' other:filter='%s' other:dateformat='%s'/>";

    assertThat(
            bindConditions(
                createBinder(zone, info.formatted(mapping, pattern), "/t"),
                createCondition("at", ">=", Instant.parse("0001-01-01T00:00:00Z")),
                createCondition("at", "<=", Instant.parse("9999-12-31T23:59:59.999999Z"))))
        .extracting(Binding::parameters)
        .containsExactly(Map.of("a", expectedLower, "b", expectedUpper));
  }

  @Test
  void anOpenRangeNeedsTheInputToBeSet() {
    Condition after = createCondition("day", ">", LocalDate.of(2020, 1, 1));

    assertThatThrownBy(() -> bindConditions(createBinder(DAY, "/[_input.day]"), after))
        .hasMessageContainingAll("t.rsd:", "input 'day'", "2019-01-01");
    assertThat(bindConditions(createBinder(DAY, "/[_input.day]", "input.day", "2021-01-01"), after))
        .containsExactly(Binding.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type                    | /t               | =  | {}       | {type=5}
          {type}                  | /t/{type}        | =  | {type=5} | {}
          type:=,LIKE             | /t               | =  | {}       | {type=5}
          f:age                   | /t               | =  | {}       | {f:age=5}
          ''                      | /t/[_input.age]  | =  | {age=5}  | {}
          ''                      | /t               | =  | {}       | {}
          type                    | /t               | >  | {}       | {}
          max<=                   | /t               | <= | {}       | {max=5}
          min:>                   | /t               | >  | {}       | {min=5}
          min:>                   | /t               | >= | {}       | {min=4}
          max:<                   | /t               | <= | {}       | {max=6}
          age[gt]:>;age[gte]:>=   | /t               | >= | {}       | {age[gte]=5}
          min : >= , > ; max:<=;  | /t               | =  | {}       | {min=5, max=5}
          is:=;min:>=             | /t               | =  | {}       | {is=5}
          both:>,<                | /t               | >  | {}       | {}
          """)
  void supportsEveryMappingSyntax(
      String mapping, String path, String operator, String inputs, String parameters) {
    Binder inFile =
        createBinder("<attr name='age' xs:type='integer' other:filter='" + mapping + "'/>", path);
    Binder byOption =
        createBinder(
            "<attr name='age' xs:type='integer' other:filter='old'/>", path, "filter.AGE", mapping);

    for (Binder binder : List.of(inFile, byOption)) {
      Binding run = bindConditions(binder, createCondition("age", operator, 5L)).get(0);
      assertThat(run.inputs()).hasToString(inputs);
      assertThat(run.parameters()).hasToString(parameters);
      assertThat(binder.isFullyPushedDown("age", List.of(createCondition("age", operator, 5L))))
          .isFalse();
    }
  }

  @Test
  void errorNamesInvalidMapping() {
    assertThatThrownBy(() -> createBinder(EVENTS, RANGE, "filter.ta", "x"))
        .hasMessageContainingAll("filter.ta", "'at'");
    assertThatThrownBy(() -> createBinder(EVENTS, RANGE, "filter.at", "from:=>"))
        .hasMessageContaining("from:=>");
  }

  @Test
  void runsForSeveralValuesCheckTheirOwnRows() {
    assertThat(
            bindConditions(
                createBinder("<attr name='kind' other:filter='type'/>", "/t"),
                createCondition("kind", "=", "cat", "dog")))
        .extracting(Binding::checks)
        .containsExactly(
            List.of(createCondition("kind", "=", "cat")),
            List.of(createCondition("kind", "=", "dog")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          xs:type="date"                                | 2024-03-01           | 2024-03-02
          xs:type="datetime"                            | 2024-03-01T06:30:15Z | 2024-03-01T06:30:16Z
          xs:type="string"                              | 2024-03-01T06:30:15Z | 2024-03-01T06:30:16Z
          default="31.01.2020"                          | 01.03.2024           | 02.03.2024
          default="2020-01-31 10:00"                    | 2024-03-01 06:30     | 2024-03-01 06:31
          default="2020-01-31" other:dateformat="epoch" | 1709274615           | 1709274616
          other:dateformat="epochms"                    | 1709274615500        | 1709274615500
          other:dateformat="yyyy-MM"                    | 2024-03              | 2024-04
          """)
  void widensBoundsToInputPattern(String inputAttributes, String from, String to) {
    String info =
        "<attr name='at' xs:type='datetime' other:filter='from:>=;to:<='/><input name='from' %s/><input name='to' %s/>"
            .formatted(inputAttributes, inputAttributes);

    assertThat(
            bindConditions(createBinder(info, RANGE), createCondition("at", "=", MARCH))
                .get(0)
                .inputs())
        .isEqualTo(Map.of("from", from, "to", to));
  }

  @Test
  void numericDateInputRequiresDateFormat() {
    Binder binder =
        createBinder(
            "<attr name='at' xs:type='datetime' other:filter='from:>='/><input name='from' xs:type='long'/>",
            "/[_input.from]");

    assertThatThrownBy(() -> bindConditions(binder, createCondition("at", ">", MARCH)))
        .hasMessageContainingAll("'from'", "other:dateformat");
  }

  @Test
  void restrictiveDefaultFailsUnlessOverridden() {
    Condition after = createCondition("at", ">=", MARCH);

    assertThatThrownBy(() -> bindConditions(createBinder(EVENTS, RANGE), after))
        .hasMessageContainingAll("'to'", "2024-01-02", "upper bound");
    assertThatThrownBy(
            () ->
                createBinder(EVENTS, RANGE)
                    .bindConstraints(new ScanConstraints(List.of(), List.of(), Set.of("at"))))
        .hasMessageContaining("2024-01-01");
    assertThat(
            bindConditions(
                    createBinder(
                        EVENTS, RANGE, "input.to", "2025-01-01", "input.from", "2000-01-01"),
                    after)
                .get(0)
                .inputs())
        .isEqualTo(Map.of("from", "2024-03-01"));
    assertThat(
            bindConditions(
                    createBinder(EVENTS, RANGE),
                    after,
                    createCondition("to", "=", LocalDate.of(2025, 1, 1)))
                .get(0)
                .inputs())
        .isEqualTo(Map.of("from", "2024-03-01", "to", "2025-01-01"));
  }

  @Test
  void anInputThatOnlyMapsToAParameterIsSent() {
    String info =
        "<input name='status' other:filter='status'/><input name='size' xs:type='int' other:filter='min:>='/>";

    assertThat(
            bindConditions(
                    createBinder(info, "/t"),
                    createCondition("status", "=", "open"),
                    createCondition("size", ">=", 3L))
                .get(0)
                .parameters())
        .isEqualTo(Map.of("status", "open", "min", "3"));
    assertThat(bindConditions(createBinder(info, "/t", "input.status", "shut")).get(0).parameters())
        .isEqualTo(Map.of("status", "shut"));
    assertThatThrownBy(
            () -> bindConditions(createBinder(info, "/t"), createCondition("size", ">", 3L)))
        .hasMessageContaining("input 'size'");
    assertThatThrownBy(
            () -> bindConditions(createBinder(info, "/t"), createCondition("size", "=", 3L)))
        .hasMessageContaining("input 'size'");
  }

  @Test
  void windowsOfDatesStartOnDayBoundaries() {
    Instant end = Instant.parse("2024-03-15T00:00:00Z");
    List<Binding> runs =
        bindConditions(
            createBinder(EVENTS, RANGE, "window", "7 days"),
            createCondition("at", ">", MARCH),
            createCondition("at", "<", end));

    Instant boundary = Instant.parse("2024-03-08T00:00:00Z");
    assertThat(runs)
        .extracting(Binding::inputs)
        .containsExactly(
            Map.of("from", "2024-03-01", "to", "2024-03-08"),
            Map.of("from", "2024-03-08", "to", "2024-03-15"));
    assertThat(runs)
        .extracting(Binding::checks)
        .containsExactly(
            List.of(createCondition("at", ">", MARCH), createCondition("at", "<", boundary)),
            List.of(createCondition("at", ">=", boundary), createCondition("at", "<", end)));
  }

  @Test
  void keysAreNarrowedByConditionsAndLimited() {
    Binder binder = createBinder(NUMBER + DAY, "/[_input.n]/[_input.day]");
    Column n = new Column("n", ColumnType.LONG, 0, 0, null, "");
    KeyTuples keys =
        KeyTuples.of(List.of(n), LongStream.range(0, 1000).mapToObj(i -> List.<Object>of(i)));
    List<Condition> range =
        List.of(createCondition("n", ">=", 998L), createCondition("n", "<=", 5000L));
    List<Condition> decade =
        List.of(
            createCondition("day", ">=", LocalDate.of(2010, 1, 1)),
            createCondition("day", "<", LocalDate.of(2020, 1, 1)));

    assertThat(
            toList(binder.bindConstraints(new ScanConstraints(range, List.of(keys), Set.of("n")))))
        .extracting(run -> run.values().get("n"))
        .containsExactly(998L, 999L);
    assertThatThrownBy(
            () -> binder.bindConstraints(new ScanConstraints(decade, List.of(keys), Set.of())))
        .hasMessageContaining("2,000,000");
  }

  @Test
  void describesWhereEachInputComesFrom() {
    Binder binder =
        createBinder(
            EVENTS + NUMBER + "<input name='api_key' default='x'/>", RANGE + "&n=[_input.n]");

    assertThat(binder.describeTargets(List.of(createCondition("at", ">", MARCH)), Set.of("n")))
        .containsExactly("from: 2024-03-01", "to: default", "n: join or subquery");
  }

  @Test
  void boundsInTheRepeatedHourCoverAllOfIt() {
    String info =
        """
        <attr name="at" xs:type="datetime" other:filter="from:>=,>;to:<=,<"/>
        <input name="from" other:dateformat="yyyy-MM-dd HH:mm"/>
        <input name="to" other:dateformat="yyyy-MM-dd HH:mm"/>
        """;
    String zone = "America/New_York";

    assertThat(
            bindConditions(
                createBinder(ZoneId.of(zone), info, RANGE, "timeZone", zone),
                createCondition("at", ">=", Instant.parse("2024-11-03T05:30:00Z")),
                createCondition("at", "<", Instant.parse("2024-11-03T06:10:00Z"))))
        .extracting(Binding::inputs)
        .containsExactly(Map.of("from", "2024-11-03 00:59", "to", "2024-11-03 02:00"));
  }
}

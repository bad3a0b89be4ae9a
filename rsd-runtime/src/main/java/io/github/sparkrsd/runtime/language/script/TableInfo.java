package io.github.sparkrsd.runtime.language.script;

import io.github.sparkrsd.runtime.common.error.Location;
import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.common.redact.SecretNames;
import io.github.sparkrsd.runtime.data.vector.Column;
import io.github.sparkrsd.runtime.data.vector.ColumnType;
import io.github.sparkrsd.runtime.format.path.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The declarations of {@code api:info}. Name lookup is case-insensitive. */
public record TableInfo(String description, List<Attr> attrs, List<Input> inputs) {
  /**
   * A response column.
   *
   * @param path the path of the value in a response
   * @param filter the text of {@code other:filter}
   * @param batchSize the value of {@code other:batchsize}, or 0
   */
  public record Attr(
      Column column, String path, @Nullable String filter, int batchSize, Location location) {
    public boolean isRescuedData() {
      return path.equals(Step.RESCUED);
    }
  }

  /**
   * An input parameter of the script.
   *
   * @param allowedValues the accepted values; empty to accept any
   */
  public record Input(
      Column column,
      @Nullable String defaultValue,
      boolean required,
      List<String> allowedValues,
      @Nullable String filter,
      Location location) {
    /** False for the paging token, wildcard inputs and inputs with a secret name. */
    public boolean isColumn() {
      String name = column.name();
      return !name.equalsIgnoreCase(AttributeName.ROWS_NEXT) && !name.endsWith("*") && !isSecret();
    }

    public boolean isSecret() {
      return SecretNames.isSecret(column.name());
    }
  }

  /** The table's columns: the attrs, then each input that is not also an attr. */
  public List<Column> getColumns() {
    Stream<Column> inputColumns =
        inputs.stream()
            .filter(Input::isColumn)
            .map(Input::column)
            .filter(c -> findAttr(c.name()).isEmpty());
    return Stream.concat(attrs.stream().map(Attr::column), inputColumns).toList();
  }

  /**
   * Adds the column for rescued data as the last attr, in place of one that the script declares.
   */
  public TableInfo withRescuedDataColumn(String name, Location location) {
    if (name.isBlank()
        || findInput(name).isPresent()
        || findAttr(name).filter(attr -> !attr.isRescuedData()).isPresent()) {
      throw RsdException.ofFatal(
          "Option rescuedDataColumn is '"
              + name
              + "', but must be a name that no column or input of the table has.");
    }
    Attr rescued = new Attr(Column.of(name, ColumnType.STRING), Step.RESCUED, null, 0, location);
    return new TableInfo(
        description,
        Stream.concat(attrs.stream().filter(attr -> !attr.isRescuedData()), Stream.of(rescued))
            .toList(),
        inputs);
  }

  public Optional<Attr> findAttr(String name) {
    return attrs.stream().filter(a -> a.column().name().equalsIgnoreCase(name)).findFirst();
  }

  public Optional<Input> findInput(String name) {
    return inputs.stream().filter(i -> i.column().name().equalsIgnoreCase(name)).findFirst();
  }
}

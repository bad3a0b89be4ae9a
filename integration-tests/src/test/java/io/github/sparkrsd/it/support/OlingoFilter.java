package io.github.sparkrsd.it.support;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import org.apache.olingo.commons.api.data.Entity;
import org.apache.olingo.commons.api.data.Property;
import org.apache.olingo.server.api.uri.UriResource;
import org.apache.olingo.server.api.uri.queryoption.expression.Binary;
import org.apache.olingo.server.api.uri.queryoption.expression.Enumeration;
import org.apache.olingo.server.api.uri.queryoption.expression.Expression;
import org.apache.olingo.server.api.uri.queryoption.expression.Literal;
import org.apache.olingo.server.api.uri.queryoption.expression.Member;

/** Applies a {@code $filter} that Olingo has parsed. */
final class OlingoFilter {
  private OlingoFilter() {}

  static boolean matchesFilter(Expression filter, Entity entity) {
    Binary binary = (Binary) filter;
    Expression left = binary.getLeftOperand();
    Expression right = binary.getRightOperand();
    if (!(left instanceof Member member)) {
      return switch (binary.getOperator()) {
        case AND -> matchesFilter(left, entity) && matchesFilter(right, entity);
        case OR -> matchesFilter(left, entity) || matchesFilter(right, entity);
        default -> throw new UnsupportedOperationException(filter.toString());
      };
    }
    Object value = getMemberValue(member, entity);
    if (value == null) {
      return false;
    }
    int order = compareValue(value, right);
    return switch (binary.getOperator()) {
      case EQ -> order == 0;
      case GT -> order > 0;
      case GE -> order >= 0;
      case LT -> order < 0;
      case LE -> order <= 0;
      default -> throw new UnsupportedOperationException(filter.toString());
    };
  }

  private static Object getMemberValue(Member member, Entity entity) {
    List<Property> properties = entity.getProperties();
    Property property = null;
    for (UriResource segment : member.getResourcePath().getUriResourceParts()) {
      properties = property == null ? properties : property.asComplex().getValue();
      property =
          properties.stream()
              .filter(p -> p.getName().equals(segment.getSegmentValue()))
              .findFirst()
              .orElseThrow();
    }
    return property.getValue();
  }

  private static int compareValue(Object value, Expression operand) {
    if (operand instanceof Enumeration member) {
      return (Integer) value - ShopModel.STATUSES.indexOf(member.getValues().get(0));
    }
    String text = ((Literal) operand).getText();
    if (value instanceof Number) {
      return new BigDecimal(value.toString()).compareTo(new BigDecimal(text));
    }
    if (value instanceof Timestamp time) {
      return time.toInstant().compareTo(Instant.parse(text));
    }
    return value instanceof String string
        ? string.compareTo(text.substring(1, text.length() - 1).replace("''", "'"))
        : value.toString().compareTo(text);
  }
}

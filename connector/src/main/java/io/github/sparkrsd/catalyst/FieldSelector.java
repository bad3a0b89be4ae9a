package io.github.sparkrsd.catalyst;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.TransformValues;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Builds the expression that reduces a nested value to the fields of a pruned type. */
final class FieldSelector {
  private FieldSelector() {}

  static Expression selectFields(Expression value, DataType prunedType) {
    if (value.dataType().equals(prunedType)) {
      return value;
    }
    if (prunedType instanceof ArrayType array) {
      Expression element = createVariable(((ArrayType) value.dataType()).elementType());
      return new ArrayTransform(
          value, createLambda(selectFields(element, array.elementType()), List.of(element)));
    }
    if (prunedType instanceof MapType map) {
      Expression key = createVariable(map.keyType());
      Expression element = createVariable(((MapType) value.dataType()).valueType());
      return new TransformValues(
          value, createLambda(selectFields(element, map.valueType()), List.of(key, element)));
    }
    List<Expression> namesAndValues = new ArrayList<>();
    for (StructField field : ((StructType) prunedType).fields()) {
      int index = ((StructType) value.dataType()).fieldIndex(field.name());
      namesAndValues.add(Literal.create(field.name(), DataTypes.StringType));
      namesAndValues.add(
          selectFields(new GetStructField(value, index, scala.Option.empty()), field.dataType()));
    }
    Expression struct =
        CatalystTrees.newInstance(
            CreateNamedStruct.class, CatalystTrees.toSequence(namesAndValues));
    return new If(new IsNull(value), new Literal(null, struct.dataType()), struct);
  }

  private static Expression createVariable(DataType type) {
    return new NamedLambdaVariable(
        "element", type, true, NamedExpression.newExprId(), new AtomicReference<>());
  }

  private static Expression createLambda(Expression body, List<Expression> parameters) {
    return CatalystTrees.newInstance(
        LambdaFunction.class, body, CatalystTrees.toSequence(parameters), false);
  }
}

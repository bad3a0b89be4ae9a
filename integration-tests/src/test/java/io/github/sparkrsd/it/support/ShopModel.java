package io.github.sparkrsd.it.support;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.olingo.commons.api.data.ComplexValue;
import org.apache.olingo.commons.api.data.Entity;
import org.apache.olingo.commons.api.data.Property;
import org.apache.olingo.commons.api.data.ValueType;
import org.apache.olingo.commons.api.edm.FullQualifiedName;
import org.apache.olingo.commons.api.edm.provider.CsdlAbstractEdmProvider;
import org.apache.olingo.commons.api.edm.provider.CsdlComplexType;
import org.apache.olingo.commons.api.edm.provider.CsdlEntityContainer;
import org.apache.olingo.commons.api.edm.provider.CsdlEntityContainerInfo;
import org.apache.olingo.commons.api.edm.provider.CsdlEntitySet;
import org.apache.olingo.commons.api.edm.provider.CsdlEntityType;
import org.apache.olingo.commons.api.edm.provider.CsdlEnumMember;
import org.apache.olingo.commons.api.edm.provider.CsdlEnumType;
import org.apache.olingo.commons.api.edm.provider.CsdlProperty;
import org.apache.olingo.commons.api.edm.provider.CsdlPropertyRef;
import org.apache.olingo.commons.api.edm.provider.CsdlSchema;

/** The types and entities of {@link OlingoService}. */
final class ShopModel extends CsdlAbstractEdmProvider {
  static final List<String> STATUSES = List.of("Open", "Paid", "Sent");
  private static final List<String> BUYERS =
      Arrays.asList("Ann", "O'Neil", "a&b +50% é", "", null, "ann");
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

  private final CsdlSchema schema =
      new CsdlSchema()
          .setNamespace("Shop")
          .setEnumTypes(List.of(createStatusType()))
          .setComplexTypes(
              List.of(
                  new CsdlComplexType()
                      .setName("Address")
                      .setProperties(List.of(declareProperty("city", "Edm.String")))))
          .setEntityTypes(List.of(createRecordType(), createOrderType(), createCustomerType()))
          .setEntityContainer(
              new CsdlEntityContainer()
                  .setName("Container")
                  .setEntitySets(
                      List.of(
                          new CsdlEntitySet().setName("Orders").setType("Shop.Order"),
                          new CsdlEntitySet().setName("Customers").setType("Shop.Customer"))));

  static Stream<Entity> createEntities(String set, int orders) {
    return set.equals("Orders")
        ? IntStream.range(0, orders).mapToObj(ShopModel::createOrder)
        : IntStream.range(0, 2)
            .mapToObj(
                id ->
                    new Entity()
                        .addProperty(createProperty("id", id))
                        .addProperty(createProperty("name", BUYERS.get(id))));
  }

  private static Entity createOrder(int id) {
    ComplexValue shipTo = new ComplexValue();
    shipTo.getValue().add(createProperty("city", id % 2 == 0 ? "Oslo" : "Lund"));
    return new Entity()
        .addProperty(createProperty("id", id))
        .addProperty(createProperty("buyer", BUYERS.get(id % BUYERS.size())))
        .addProperty(createProperty("total", BigDecimal.valueOf(id * 25L, 2)))
        // Finer than Spark's microseconds.
        .addProperty(
            createProperty("placed", Timestamp.from(START.plusSeconds(id * 60L).plusNanos(700))))
        .addProperty(createProperty("due", LocalDate.of(2024, 2, 1).plusDays(id % 9)))
        .addProperty(createProperty("gift", id % 5 == 0))
        .addProperty(createProperty("ticket", new UUID(0xabL, id)))
        .addProperty(createProperty("seal", new byte[] {(byte) 0xfb, (byte) 0xff}))
        .addProperty(new Property(null, "status", ValueType.ENUM, id % STATUSES.size()))
        .addProperty(new Property(null, "shipTo", ValueType.COMPLEX, shipTo))
        .addProperty(new Property(null, "tags", ValueType.COLLECTION_PRIMITIVE, List.of("t" + id)));
  }

  private static Property createProperty(String name, Object value) {
    return new Property(null, name, ValueType.PRIMITIVE, value);
  }

  private static CsdlEnumType createStatusType() {
    return new CsdlEnumType()
        .setName("Status")
        .setUnderlyingType("Edm.Int32")
        .setMembers(
            STATUSES.stream()
                .map(
                    name ->
                        new CsdlEnumMember().setName(name).setValue("" + STATUSES.indexOf(name)))
                .toList());
  }

  private static CsdlEntityType createRecordType() {
    return new CsdlEntityType()
        .setName("Record")
        .setAbstract(true)
        .setKey(List.of(new CsdlPropertyRef().setName("id")))
        .setProperties(List.of(declareProperty("id", "Edm.Int32").setNullable(false)));
  }

  private static CsdlEntityType createOrderType() {
    return new CsdlEntityType()
        .setName("Order")
        .setBaseType("Shop.Record")
        .setProperties(
            List.of(
                declareProperty("buyer", "Edm.String"),
                declareProperty("total", "Edm.Decimal").setPrecision(12).setScale(2),
                declareProperty("placed", "Edm.DateTimeOffset").setPrecision(7),
                declareProperty("due", "Edm.Date"),
                declareProperty("gift", "Edm.Boolean"),
                declareProperty("ticket", "Edm.Guid"),
                declareProperty("seal", "Edm.Binary"),
                declareProperty("status", "Shop.Status"),
                declareProperty("shipTo", "Shop.Address"),
                declareProperty("tags", "Edm.String").setCollection(true)));
  }

  private static CsdlEntityType createCustomerType() {
    return new CsdlEntityType()
        .setName("Customer")
        .setBaseType("Shop.Record")
        .setProperties(List.of(declareProperty("name", "Edm.String")));
  }

  private static CsdlProperty declareProperty(String name, String type) {
    return new CsdlProperty().setName(name).setType(type);
  }

  @Override
  public List<CsdlSchema> getSchemas() {
    return List.of(schema);
  }

  @Override
  public CsdlEnumType getEnumType(FullQualifiedName name) {
    return schema.getEnumType(name.getName());
  }

  @Override
  public CsdlComplexType getComplexType(FullQualifiedName name) {
    return schema.getComplexType(name.getName());
  }

  @Override
  public CsdlEntityType getEntityType(FullQualifiedName name) {
    return schema.getEntityType(name.getName());
  }

  @Override
  public CsdlEntitySet getEntitySet(FullQualifiedName container, String name) {
    return getEntityContainer().getEntitySet(name);
  }

  @Override
  public CsdlEntityContainer getEntityContainer() {
    return schema.getEntityContainer();
  }

  @Override
  public CsdlEntityContainerInfo getEntityContainerInfo(FullQualifiedName name) {
    return new CsdlEntityContainerInfo().setContainerName(new FullQualifiedName("Shop.Container"));
  }
}

package io.github.sparkrsd.examples.shop;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The shop's data, which is the same on every run. None of its text needs escaping. */
final class Shop {
  record City(String name, String country, double latitude, double longitude) {}

  record Product(int id, String name, BigDecimal price) {}

  record Customer(int id, String name, City city) {}

  record Item(Product product, int quantity) {}

  record Order(int id, int customerId, Instant placed, String status, List<Item> items) {
    BigDecimal getTotal() {
      return items.stream()
          .map(item -> item.product().price().multiply(BigDecimal.valueOf(item.quantity())))
          .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
  }

  record Review(int id, int productId, int stars) {}

  static final List<City> CITIES =
      List.of(
          new City("Aarhus", "DK", 56.16, 10.20),
          new City("Bergen", "NO", 60.39, 5.32),
          new City("Ghent", "BE", 51.05, 3.72),
          new City("Lyon", "FR", 45.76, 4.84),
          new City("Porto", "PT", 41.15, -8.61),
          new City("Tartu", "EE", 58.38, 26.72));

  private static final List<String> GOODS =
      List.of("Coffee", "Green tea", "Cocoa", "Honey", "Oat milk", "Rye flour", "Almonds", "Figs");
  private static final List<String> ADJECTIVES =
      List.of("Blue", "Corner", "Golden", "Harbour", "Little", "North", "Old", "Sunny");
  private static final List<String> TRADES = List.of("Bakery", "Bistro", "Cafe", "Deli", "Hotel");
  private static final List<String> STATUSES = List.of("shipped", "shipped", "shipped", "returned");
  private static final Instant OPENING = Instant.parse("2024-01-01T00:00:00Z");
  private static final int SECONDS_IN_2024 = 366 * 24 * 3600;

  private final Random random = new Random(2024);
  private final List<Order> orders = new ArrayList<>();

  final List<Product> products =
      IntStream.rangeClosed(1, GOODS.size()).mapToObj(this::createProduct).toList();
  final List<Customer> customers =
      IntStream.rangeClosed(1, 120).mapToObj(this::createCustomer).toList();
  final List<Review> reviews = IntStream.rangeClosed(1, 300).mapToObj(this::createReview).toList();

  Shop() {
    random
        .ints(5_000, 0, SECONDS_IN_2024)
        .sorted()
        .forEach(second -> createOrder(OPENING.plusSeconds(second)));
  }

  synchronized List<Order> getOrders() {
    return List.copyOf(orders);
  }

  synchronized Order createOrder(Instant placed) {
    List<Item> items =
        random
            .ints(0, products.size())
            .distinct()
            .limit(random.nextInt(1, 4))
            .mapToObj(index -> new Item(products.get(index), random.nextInt(1, 10)))
            .toList();
    Order order =
        new Order(
            orders.size() + 1, pickRandom(customers).id(), placed, pickRandom(STATUSES), items);
    orders.add(order);
    return order;
  }

  private Product createProduct(int id) {
    return new Product(id, GOODS.get(id - 1), BigDecimal.valueOf(random.nextInt(150, 2_000), 2));
  }

  private Customer createCustomer(int id) {
    return new Customer(id, pickRandom(ADJECTIVES) + " " + pickRandom(TRADES), pickRandom(CITIES));
  }

  private Review createReview(int id) {
    return new Review(id, pickRandom(products).id(), random.nextInt(1, 6));
  }

  private <T> T pickRandom(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

package io.github.sparkrsd.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sparkrsd.runtime.common.error.RsdException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PlanCacheTest {
  private final PlanCache<String> cache = new PlanCache<>();

  @Test
  void plansOnceForEachKeyAndAgainAfterAFailure() {
    assertThatThrownBy(
            () ->
                cache.getOrPlan(
                    1,
                    () -> {
                      throw RsdException.ofFatal("failure");
                    }))
        .isInstanceOf(RsdException.class);
    assertThat(cache.getIfPlanned()).isNull();
    assertThat(cache.getOrPlan(1, () -> "first")).isEqualTo("first");
    assertThat(cache.getOrPlan(1, () -> "second")).isEqualTo("first");
    assertThat(cache.getOrPlan(2, () -> "third")).isEqualTo("third");
  }

  @Test
  void holdsNoMonitorWhilePlanning() {
    assertThat(
            cache.getOrPlan(
                1,
                () ->
                    "other thread saw "
                        + CompletableFuture.supplyAsync(cache::getIfPlanned).join()))
        .isEqualTo("other thread saw null");
  }
}

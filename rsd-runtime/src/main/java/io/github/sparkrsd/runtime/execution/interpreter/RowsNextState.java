package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.language.script.Statement;
import io.github.sparkrsd.runtime.operation.Invocation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The state that all frames of one script execution share across {@code rows@next} iterations. */
final class RowsNextState implements AutoCloseable {
  /** A call, in one iteration of each enclosing loop. */
  private record CallSite(int callId, List<Long> iterationIndexes) {}

  private final Map<CallSite, Invocation.PagingState> statesByCallSite = new ConcurrentHashMap<>();
  private volatile boolean fetched;
  private volatile boolean foundRows;

  private volatile boolean repeated;
  private volatile boolean repeatAllowed;
  private volatile String token = "";

  /** {@code currentToken} is the value of {@code rows@next} that this iteration reads. */
  void beginIteration(String currentToken) {
    repeated = repeatAllowed && token.equals(currentToken);
    repeatAllowed = false;
    token = currentToken;
    fetched = false;
    foundRows = false;
  }

  void recordFetch(boolean hasRows) {
    fetched = true;
    if (hasRows) {
      foundRows = true;
    }
  }

  boolean isRepeated() {
    return repeated;
  }

  void allowRepeat() {
    repeatAllowed = true;
  }

  /**
   * A scroll cursor may repeat while the server advances. A numeric token is an offset or page
   * number, so it may not.
   */
  boolean mayRepeat() {
    return repeatAllowed && !token.chars().allMatch(Character::isDigit);
  }

  String getToken() {
    return token;
  }

  boolean hasFetched() {
    return fetched;
  }

  boolean hasFetchedNoRows() {
    return fetched && !foundRows;
  }

  <T extends Invocation.PagingState> T getPagingState(
      Statement.Call call, List<Long> positions, Class<T> type, Supplier<T> initial) {
    return type.cast(
        statesByCallSite.computeIfAbsent(
            new CallSite(call.id(), positions), unused -> initial.get()));
  }

  void checkEnd() {
    statesByCallSite.values().forEach(Invocation.PagingState::checkEnd);
  }

  @Override
  public void close() {
    statesByCallSite.values().forEach(Invocation.PagingState::close);
  }
}

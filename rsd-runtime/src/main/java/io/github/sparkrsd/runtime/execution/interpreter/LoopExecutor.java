package io.github.sparkrsd.runtime.execution.interpreter;

import io.github.sparkrsd.runtime.common.error.RsdException;
import io.github.sparkrsd.runtime.language.script.Statement;
import org.jspecify.annotations.Nullable;

/** One execution of a loop, whose iterations run inline or are submitted to the scheduler. */
final class LoopExecutor {
  private final Interpreter interpreter;
  private final Statement.Loop loop;
  private final Scheduler.@Nullable IterationSink iterationSink;
  private @Nullable Iteration lastIteration;
  private boolean isTerminated;

  LoopExecutor(Interpreter interpreter, Statement.Loop loop, long iterationCount) {
    this.interpreter = interpreter;
    this.loop = loop;
    if (interpreter.execution.analysis.getLoopInfo(loop).isParallelizable()) {
      interpreter.emitter.flushRows();
      this.iterationSink = interpreter.scheduler.openLoop(loop, interpreter.frame, iterationCount);
    } else {
      this.iterationSink = null;
    }
  }

  boolean isActive() {
    return !isTerminated;
  }

  void submitIteration(Iteration iteration) {
    if (Thread.currentThread().isInterrupted()) {
      throw RsdException.ofCancellation();
    }
    if (iterationSink != null) {
      iterationSink.addIteration(iteration);
    } else {
      lastIteration = iteration;
      isTerminated = interpreter.executeIteration(loop, iteration) == Interpreter.Flow.BREAK;
    }
  }

  void finishLoop() {
    if (iterationSink != null) {
      iterationSink.finishLoop();
    } else if (lastIteration != null && !isTerminated) {
      interpreter.executeInScope(lastIteration, loop.body().last());
    }
  }
}

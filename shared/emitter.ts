export class Emitter<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  /** Returns a function that unsubscribes. */
  subscribe(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of this.listeners) listener(value);
  }
}

import { useSyncExternalStore } from 'react';
import { createStore, type StoreApi } from 'zustand';

export interface DeferredStore<State> extends StoreApi<State> {
  (): State;
  <Part>(select: (state: State) => Part): Part;
}

/** Replaced by `widget-start.ts`, which knows when drawing would slow a widget's start. */
export const drawing = { whenFree: (): Promise<void> => Promise.resolve() };

/** A store whose subscribers hear of a change at once, and whose components only when there is time to draw. */
export function createDeferredStore<State>(initial: State): DeferredStore<State> {
  const store = createStore<State>(() => initial);
  const components = new Set<() => void>();
  const flush = (): void => components.forEach((redraw) => redraw());
  let isDue = false;
  store.subscribe(() => {
    if (isDue) return;
    isDue = true;
    void drawing.whenFree().then(() => {
      isDue = false;
      flush();
    });
  });

  function subscribe(redraw: () => void): () => void {
    components.add(redraw);
    return () => components.delete(redraw);
  }
  function useDeferredStore(select: (state: State) => unknown = (state) => state): unknown {
    return useSyncExternalStore(subscribe, () => select(store.getState()));
  }
  return Object.assign(useDeferredStore, store) as DeferredStore<State>;
}

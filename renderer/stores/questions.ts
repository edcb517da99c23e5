import { create } from 'zustand';

/** What the keys do to the question on show. Its card keeps this current. */
export interface ShownQuestion {
  allow(): void;
  deny(): void;
  focus(): void;
}

export const useShownQuestion = create<{ question?: ShownQuestion }>(() => ({}));

/** Copying or spelling out a value of this size is worth a task of its own. */
export const LARGE_BYTES = 500_000;

export function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Does work in order: at once, unless slow work has been put off before it. */
export class Backlog {
  private readonly waiting: { work(): void; isSlow: boolean }[] = [];

  add(work: () => void, isSlow = false): void {
    if (this.waiting.length === 0 && !isSlow) work();
    else if (this.waiting.push({ work, isSlow }) === 1) void this.drain();
  }

  private async drain(): Promise<void> {
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      if (next.isSlow) await nextTask();
      next.work();
      this.waiting.shift();
    }
  }
}

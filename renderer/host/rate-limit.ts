/** Lets a number of things through each second, and counts the rest. */
export class RateLimit {
  private count = 0;

  constructor(
    private readonly perSecond: number,
    private readonly onDropped: (count: number) => void,
  ) {}

  admit(): boolean {
    if (this.count === 0) setTimeout(() => this.endSecond(), 1000);
    return ++this.count <= this.perSecond;
  }

  private endSecond(): void {
    const dropped = this.count - this.perSecond;
    this.count = 0;
    if (dropped > 0) this.onDropped(dropped);
  }
}

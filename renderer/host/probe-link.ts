import type { Gesture } from '../../shared/recording/gesture';
import type { PendingWork } from '../sandbox/probe-report';
import type { SandboxFrame } from './sandbox-frame';

/** An external page has no probe, and a widget may have broken it. */
const ANSWER_MS = 1000;

/** Asks one widget's probe, and waits for its answers. */
export class ProbeLink {
  frame?: SandboxFrame;
  private imitation?: PromiseWithResolvers<string | undefined>;
  private readonly looks = new Map<number, (work: PendingWork | undefined) => void>();
  private lookCount = 0;

  /** Repeats a recorded gesture. Resolves to the reason if it could not be done. */
  imitate(gesture: Gesture): Promise<string | undefined> {
    this.imitation = Promise.withResolvers();
    this.frame?.tellProbe({ type: 'imitate', gesture });
    return this.imitation.promise;
  }

  /** The answer comes behind all that the widget has posted so far. */
  look(): Promise<PendingWork | undefined> {
    const id = ++this.lookCount;
    this.frame?.tellProbe({ type: 'look', id });
    setTimeout(() => this.takeLook(id, undefined), ANSWER_MS);
    return new Promise((resolve) => this.looks.set(id, resolve));
  }

  takeImitation(obstacle: string | undefined): void {
    this.imitation?.resolve(obstacle);
  }

  takeLook(id: number, work: PendingWork | undefined): void {
    this.looks.get(id)?.(work);
    this.looks.delete(id);
  }

  close(): void {
    this.takeImitation('the widget has gone');
    for (const id of this.looks.keys()) this.takeLook(id, undefined);
  }
}

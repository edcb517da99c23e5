import type { ReactNode } from 'react';
import { DIALECT_NAMES, type Dialect } from '../../shared/dialects';

export function DialectTags({ dialects }: { dialects: Dialect[] }): ReactNode {
  return dialects.map((dialect) => (
    <span key={dialect} className="tag is-accent">
      {DIALECT_NAMES[dialect]}
    </span>
  ));
}

import type { ReactNode } from 'react';
import './facts.css';

export interface Fact {
  label: string;
  value: ReactNode;
  /** Where the value came from, or anything else to say about it. */
  note?: string;
  isMarked?: boolean;
}

export function Facts({ facts }: { facts: Fact[] }): ReactNode {
  return (
    <table className="facts">
      <tbody>
        {facts.map(({ label, value, note, isMarked }) => (
          <tr key={label} className={isMarked ? 'is-marked' : undefined}>
            <th scope="row">{label}</th>
            <td>
              {value}
              {note && <small>{note}</small>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

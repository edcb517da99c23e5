import { Eye, EyeOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { MaskedValue } from '../../../shared/recording-api';
import { countOf, MASK, revealControls } from '../../../shared/text';
import { IconButton } from '../../kit/button';
import './recordings.css';

const MAX_ROWS = 200;

interface MaskedValuesProps {
  values: MaskedValue[];
  kept: string[];
  onChange(kept: string[]): void;
}

/** The secrets that are about to be masked. Each can be revealed on screen, or kept in what is saved. */
export function MaskedValues({ values, kept, onChange }: MaskedValuesProps): ReactNode {
  return (
    <ul className="masked-values" aria-label="Masked values">
      {values.slice(0, MAX_ROWS).map((masked) => (
        <MaskedRow
          key={masked.value}
          masked={masked}
          isKept={kept.includes(masked.value)}
          onKeep={(isKept) =>
            onChange(isKept ? [...kept, masked.value] : kept.filter((value) => value !== masked.value))
          }
        />
      ))}
      {values.length > MAX_ROWS && (
        <li className="muted">And {countOf(values.length - MAX_ROWS, 'more value')}, all masked.</li>
      )}
    </ul>
  );
}

interface MaskedRowProps {
  masked: MaskedValue;
  isKept: boolean;
  onKeep(isKept: boolean): void;
}

function MaskedRow({ masked, isKept, onKeep }: MaskedRowProps): ReactNode {
  const { label, value, count, field, before, after } = masked;
  const [isRevealed, setRevealed] = useState(false);
  return (
    <li>
      <div className="grow">
        <p className="clip">
          <strong>{label}</strong> <span className="muted">in {countOf(count, 'place')}</span>
        </p>
        <p className="mono muted masked-context">
          {revealControls(field ? `${field}: ${before}` : before)}
          <mark className={isKept ? 'is-kept' : undefined}>
            {isRevealed || isKept ? revealControls(value) : MASK}
          </mark>
          {revealControls(after)}
        </p>
      </div>
      <IconButton
        icon={isRevealed || isKept ? EyeOff : Eye}
        label={`${isRevealed ? 'Hide' : 'Reveal'} ${label}`}
        disabledReason={isKept ? 'A value that is kept is shown as it will be saved' : undefined}
        onClick={() => setRevealed(!isRevealed)}
      />
      <label className="check" title="Save it unmasked">
        <input
          type="checkbox"
          aria-label={`Keep ${label}`}
          checked={isKept}
          onChange={({ target }) => onKeep(target.checked)}
        />
        Keep
      </label>
    </li>
  );
}

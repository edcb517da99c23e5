import { useState, type ReactNode } from 'react';
import { asString, tryParseJson } from '../../../shared/json';

interface InputProps {
  id: string;
  value: unknown;
  placeholder: string;
  onChange(value: unknown): void;
}

export function TextInput({ id, value, placeholder, onChange }: InputProps): ReactNode {
  return (
    <textarea
      id={id}
      className="field"
      rows={1}
      spellCheck={false}
      value={asString(value) ?? ''}
      placeholder={value === '' ? 'empty string' : placeholder}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function ChoiceInput({
  id,
  value,
  placeholder,
  options,
  titles,
  onChange,
}: InputProps & { options: unknown[]; titles?: unknown[] }): ReactNode {
  return (
    <select
      id={id}
      className={value === undefined ? 'field muted' : 'field'}
      value={options.indexOf(value)}
      onChange={({ target }) => onChange(options[Number(target.value)])}
    >
      <option value={-1}>{placeholder}</option>
      {options.map((option, index) => (
        <option key={index} value={index}>
          {asString(titles?.[index]) ?? String(option)}
        </option>
      ))}
    </select>
  );
}

/** What is not a number is passed on as text and warned about, never replaced by the value before it. */
function parseNumber(text: string): unknown {
  if (text.trim() === '') return undefined;
  return Number.isFinite(Number(text)) && !/[xob]/i.test(text) ? Number(text) : text;
}

export function NumberInput({ id, value, placeholder, onChange }: InputProps): ReactNode {
  // The user's own spelling, such as `1.`, is kept for as long as it stands for the value.
  const [typed, setText] = useState('');
  const spelled = typeof value === 'number' ? String(value) : (asString(value) ?? '');
  const text = parseNumber(typed) === value ? typed : spelled;
  return (
    <input
      id={id}
      className="field"
      inputMode="decimal"
      value={text}
      placeholder={value === '' ? 'empty string' : placeholder}
      aria-invalid={typeof value === 'string'}
      onChange={({ target }) => {
        setText(target.value);
        onChange(parseNumber(target.value));
      }}
    />
  );
}

interface JsonInputProps extends InputProps {
  /** What was typed, while it is not JSON. */
  brokenText: string | undefined;
  onBroken(text: string): void;
}

export function JsonInput({
  id,
  value,
  placeholder,
  brokenText,
  onChange,
  onBroken,
}: JsonInputProps): ReactNode {
  const [typed, setTyped] = useState('');
  const spelled = JSON.stringify(value) ?? '';
  const text =
    brokenText ?? (typed !== '' && JSON.stringify(tryParseJson(typed)) === spelled ? typed : spelled);

  function change(changed: string): void {
    const parsed = tryParseJson(changed);
    setTyped(changed);
    if (parsed !== undefined || changed.trim() === '') onChange(parsed);
    else onBroken(changed);
  }
  return (
    <textarea
      id={id}
      className="field mono"
      rows={1}
      spellCheck={false}
      value={text}
      placeholder={`JSON, ${placeholder}`}
      aria-invalid={brokenText !== undefined}
      onChange={({ target }) => change(target.value)}
    />
  );
}

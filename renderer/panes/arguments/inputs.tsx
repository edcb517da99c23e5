import { useState, type ReactNode } from 'react';
import { exactNumber, numberText, parseExactJson, stringifyExactJson } from '../../../shared/exact-json';
import { asString, tryParseJson } from '../../../shared/json';
import { unfinished, unfinishedText } from '../../stores/arguments';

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
  // JSON takes no plus sign, no leading zero and no bare point.
  const [, minus = '', whole, fraction = '', exponent = ''] =
    /^(?:\+|(-))?(?=\.?\d)0*(\d*)(?:(\.\d+)|\.)?(e[+-]?\d+)?$/i.exec(text.trim()) ?? [];
  return whole === undefined ? text : exactNumber(`${minus}${whole || '0'}${fraction}${exponent}`);
}

export function NumberInput({ id, value, placeholder, onChange }: InputProps): ReactNode {
  // What the user typed, such as `1.`, stays for as long as it still means the value.
  const [typed, setText] = useState('');
  const formatted = numberText(value) ?? asString(value) ?? '';
  const text = stringifyExactJson(parseNumber(typed)) === stringifyExactJson(value) ? typed : formatted;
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

function parseJson(text: string): unknown {
  if (text.trim() === '') return undefined;
  return tryParseJson(text) === undefined ? unfinished(text) : parseExactJson(text);
}

export function JsonInput({ id, value, placeholder, onChange }: InputProps): ReactNode {
  const [typed, setTyped] = useState('');
  const brokenText = unfinishedText(value);
  const formatted = stringifyExactJson(value);
  const text = brokenText ?? (stringifyExactJson(parseJson(typed)) === formatted ? typed : formatted);

  function change(changed: string): void {
    setTyped(changed);
    onChange(parseJson(changed));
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

import type { ReactNode } from 'react';

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: { value: Value; title: string; isDisabled?: boolean }[];
  disabledReason?: string;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  disabledReason,
  onChange,
}: SelectProps<Value>): ReactNode {
  return (
    <select
      className="field is-fitted"
      aria-label={label}
      title={disabledReason ?? label}
      value={value}
      disabled={disabledReason !== undefined}
      onChange={({ target }) => onChange(options[target.selectedIndex]?.value ?? value)}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value} disabled={option.isDisabled}>
          {option.title}
        </option>
      ))}
    </select>
  );
}

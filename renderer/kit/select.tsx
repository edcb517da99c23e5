import type { ReactNode } from 'react';

interface SelectProps<Value extends string> {
  label: string;
  value: Value;
  options: { value: Value; title: string; isDisabled?: boolean }[];
  isDisabled?: boolean;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  isDisabled,
  onChange,
}: SelectProps<Value>): ReactNode {
  return (
    <select
      className="field is-fitted"
      aria-label={label}
      title={label}
      value={value}
      disabled={isDisabled}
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

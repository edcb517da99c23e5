import type { KeyboardEvent, ReactNode } from 'react';
import './tabs.css';

interface TabsProps<Id extends string> {
  label: string;
  tabs: { id: Id; title: string; count?: number; countClass?: string }[];
  selected: Id;
  onSelect(id: NoInfer<Id>): void;
}

export function Tabs<Id extends string>({ label, tabs, selected, onSelect }: TabsProps<Id>): ReactNode {
  function onKeyDown({ key, currentTarget }: KeyboardEvent<HTMLDivElement>): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const index = (tabs.findIndex(({ id }) => id === selected) + step + tabs.length) % tabs.length;
    const next = tabs[index];
    if (next) onSelect(next.id);
    currentTarget.querySelectorAll('button')[index]?.focus();
  }
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, title, count, countClass = 'tab-count' }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {title}
          {count !== undefined && (
            <>
              {' '}
              <span className={countClass}>{count}</span>
            </>
          )}
        </button>
      ))}
    </div>
  );
}

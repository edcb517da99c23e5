import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface EntryProps {
  title: string;
  /** Follows the title, in a quieter voice. */
  about?: string;
  aside?: string;
  startsOpen: boolean;
  children: ReactNode;
}

/** A folding section. What is folded away is not rendered, since it can be megabytes. */
export function Entry({ title, about, aside, startsOpen, children }: EntryProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details className="entry" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight />
        <span className="grow entry-title">
          <strong>{title}</strong> <span className="muted">{about}</span>
        </span>
        <span className="row-aside">{aside}</span>
      </summary>
      {isOpen && <div className="entry-body">{children}</div>}
    </details>
  );
}

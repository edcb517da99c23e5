import type { LucideIcon } from 'lucide-react';
import { createContext, use, useEffect, useState, type ReactNode } from 'react';
import { revealControls } from '../../../shared/text';
import { Button } from '../../kit/button';
import { LongText } from '../../kit/long-text';
import './question-card.css';

/** The asker chooses when the bar appears, so a click already on its way must not land on a yes. */
const ARMING_MS = 400;

export const OthersWaiting = createContext(0);

export interface Choice {
  title: string;
  hint?: string;
  isDisabled?: boolean;
  choose(): void;
}

interface QuestionCardProps {
  label: string;
  icon: LucideIcon;
  subject: ReactNode;
  children: ReactNode;
  refusals: Choice[];
  /** The last is the main one. */
  agreements: Choice[];
}

export function QuestionCard({
  label,
  icon: Icon,
  subject,
  children,
  refusals,
  agreements,
}: QuestionCardProps): ReactNode {
  const othersWaiting = use(OthersWaiting);
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div className="question" role="alertdialog" aria-label={label}>
      <div className="question-subject">
        <Icon />
        <p>{subject}</p>
      </div>
      <div className="question-body">{children}</div>
      <div className="question-answers">
        <span className="muted grow">{othersWaiting > 0 && `${othersWaiting} more waiting`}</span>
        {refusals.map(({ title, choose }) => (
          <Button key={title} onClick={choose}>
            {title}
          </Button>
        ))}
        {agreements.map(({ title, hint, isDisabled, choose }, index) => (
          <Button
            key={title}
            isPrimary={index === agreements.length - 1}
            title={hint}
            disabled={!isArmed || isDisabled}
            onClick={choose}
          >
            {title}
          </Button>
        ))}
      </div>
    </div>
  );
}

/** What is being asked for, exactly, with nothing able to hide in it. */
export function Evidence({ text }: { text: string }): ReactNode {
  return (
    <div className="question-evidence" tabIndex={0}>
      <LongText text={revealControls(text)} />
    </div>
  );
}

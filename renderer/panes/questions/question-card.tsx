import type { LucideIcon } from 'lucide-react';
import { createContext, use, useEffect, useRef, useState, type ReactNode } from 'react';
import { revealControls } from '../../../shared/text';
import { Button } from '../../kit/button';
import { LongText } from '../../kit/long-text';
import { useFocusReturn } from '../../kit/use-focus-return';
import { formatKeys } from '../../stores/commands';
import { useShownQuestion } from '../../stores/questions';
import './question-card.css';

/** The widget or server chooses when the bar appears, so a click meant for something else must not land on Allow. */
const ARMING_MS = 400;

export const OthersWaiting = createContext(0);

export interface Choice {
  title: string;
  hint?: string;
  disabledReason?: string;
  choose(): void;
}

interface QuestionCardProps {
  label: string;
  icon: LucideIcon;
  subject: ReactNode;
  children: ReactNode;
  /** The last is the main one, of these too. */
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
  const card = useRef<HTMLDivElement>(null);
  const [refusal, agreement] = [refusals.at(-1), agreements.at(-1)];
  useFocusReturn();
  useEffect(() => {
    const question = {
      allow: () => isArmed && !agreement?.disabledReason && agreement?.choose(),
      deny: () => refusal?.choose(),
      focus: () => card.current?.focus(),
    };
    useShownQuestion.setState({ question });
    return () => useShownQuestion.setState({ question: undefined });
  }, [isArmed, agreement, refusal]);

  return (
    <div ref={card} className="question" role="alertdialog" aria-label={label} tabIndex={-1}>
      <div className="question-subject">
        <Icon />
        <p>{subject}</p>
      </div>
      <div className="question-body">{children}</div>
      <div className="question-answers">
        <span className="muted clip grow">
          {othersWaiting > 0 && `${othersWaiting} more waiting`}
          <span className="question-keys"> Press {formatKeys('allow')} again</span>
        </span>
        {refusals.map(({ title, choose }, index) => (
          <Button
            key={title}
            title={index === refusals.length - 1 ? formatKeys('deny') : undefined}
            onClick={choose}
          >
            {title}
          </Button>
        ))}
        {agreements.map(({ title, hint, disabledReason, choose }, index) => (
          <Button
            key={title}
            isPrimary={index === agreements.length - 1}
            title={hint ?? formatKeys('allow')}
            disabledReason={
              isArmed ? disabledReason : 'Disabled for a moment, in case a click was meant for the widget.'
            }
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

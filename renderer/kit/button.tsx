import { Check, Copy, type LucideIcon } from 'lucide-react';
import { use, useState, type ComponentProps, type ReactNode } from 'react';
import { OutgoingText } from './outgoing-text';
import './button.css';

type ButtonProps = ComponentProps<'button'> & {
  /** Disables the button, and is its tooltip meanwhile. */
  disabledReason?: string;
};

function BaseButton({ disabledReason, ...props }: ButtonProps): ReactNode {
  return (
    <button type="button" {...props} {...(disabledReason && { disabled: true, title: disabledReason })} />
  );
}

/** A double click presses it once. */
export function Button({ isPrimary, onClick, ...props }: ButtonProps & { isPrimary?: boolean }): ReactNode {
  return (
    <BaseButton
      className={isPrimary ? 'button is-primary' : 'button'}
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...props}
    />
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <BaseButton className="icon-button" aria-label={label} title={label} {...props}>
      <Icon />
    </BaseButton>
  );
}

/** A small button that is either on or off. */
export function Toggle({ isOn, ...props }: ButtonProps & { isOn: boolean }): ReactNode {
  return <BaseButton className="toggle" aria-pressed={isOn} {...props} />;
}

interface CopyButtonProps {
  /** The text, or the way to fetch it. */
  text: string | (() => Promise<string>);
  label: string;
  icon?: LucideIcon;
}

export function CopyButton({ text, label, icon = Copy }: CopyButtonProps): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const prepare = use(OutgoingText);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(await (typeof text === 'string' ? prepare(text) : text()));
    setCopied(true);
    setTimeout(() => setCopied(false), 1200);
  }
  return <IconButton icon={isCopied ? Check : icon} label={label} onClick={() => void copy()} />;
}

import { Check, Copy, type LucideIcon } from 'lucide-react';
import { use, useState, type ComponentProps, type ReactNode } from 'react';
import { OutgoingText } from './outgoing-text';
import './button.css';

type ButtonProps = ComponentProps<'button'>;

export function Button({ isPrimary, ...props }: ButtonProps & { isPrimary?: boolean }): ReactNode {
  return <button type="button" className={isPrimary ? 'button is-primary' : 'button'} {...props} />;
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...props}>
      <Icon />
    </button>
  );
}

/** A small button that is either on or off. */
export function Toggle({ isOn, ...props }: ButtonProps & { isOn: boolean }): ReactNode {
  return <button type="button" className="toggle" aria-pressed={isOn} {...props} />;
}

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  const prepare = use(OutgoingText);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(await prepare(text));
    setCopied(true);
    setTimeout(() => setCopied(false), 1200);
  }
  return <IconButton icon={isCopied ? Check : Copy} label={label} onClick={() => void copy()} />;
}

import { X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { IconButton } from './button';
import { useFocusReturn } from './use-focus-return';
import './dialog.css';

interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. Focus goes to the element marked `data-autofocus`. */
export function Dialog({ title, isWide, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useFocusReturn();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
  }, []);
  // On the body, out of reach of the styles of whatever opened it.
  return createPortal(
    <dialog
      ref={dialog}
      className={isWide ? 'dialog is-wide' : 'dialog'}
      aria-label={title}
      onClose={onClose}
    >
      <div className="dialog-title">
        <h2 className="clip grow">{title}</h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>,
    document.body,
  );
}

import type { ReactNode } from 'react';
import { Banner } from './banner';
import { SaveButton } from './save-button';

/** Laying out more than this stalls the window. */
export const PREVIEW_LENGTH = 200_000;

export function CutNotice({ text, fileName }: { text: string; fileName: string }): ReactNode {
  if (text.length <= PREVIEW_LENGTH) return null;
  return (
    <Banner tone="info" actions={<SaveButton text={text} fileName={fileName} />}>
      Showing the first {PREVIEW_LENGTH.toLocaleString('en-US')} of {text.length.toLocaleString('en-US')}{' '}
      characters.
    </Banner>
  );
}

export function LongText({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <>
      <CutNotice text={text} fileName="text.txt" />
      <pre className={className}>{text.slice(0, PREVIEW_LENGTH)}</pre>
    </>
  );
}

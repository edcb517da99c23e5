import type { ReactNode } from 'react';
import { Banner } from './banner';
import { SaveButton } from './save-button';

/** Laying out more than this stalls the window. */
export const PREVIEW_LENGTH = 200_000;

export function CutNotice({
  text,
  fileName,
  limit = PREVIEW_LENGTH,
}: {
  text: string;
  fileName: string;
  limit?: number;
}): ReactNode {
  if (text.length <= limit) return null;
  return (
    <Banner tone="info" actions={<SaveButton text={text} fileName={fileName} />}>
      Showing the first {limit.toLocaleString('en-US')} of {text.length.toLocaleString('en-US')} characters.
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

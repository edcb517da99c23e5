import type { ReactNode } from 'react';
import { Banner } from './banner';
import './long-text.css';
import { SaveButton } from './save-button';

/** Showing more than this stalls the window. */
export const PREVIEW_LENGTH = 200_000;
/** Up to a line's end where there is one. Only the parts in view are laid out. */
const PARTS = /[^]{1,4000}(?:\n|$)|[^]{1,4000}/gu;

interface CutProps {
  text: string;
  /** Makes the whole, where `text` is only its start. */
  whole?: () => string;
}

export function CutNotice({
  text,
  whole,
  fileName,
  limit = PREVIEW_LENGTH,
}: CutProps & { fileName: string; limit?: number }): ReactNode {
  if (text.length <= limit) return null;
  return (
    <Banner tone="info" actions={<SaveButton text={whole ?? text} fileName={fileName} />}>
      Showing the first {limit.toLocaleString('en-US')}{' '}
      {!whole && `of ${text.length.toLocaleString('en-US')} `}characters.
    </Banner>
  );
}

export function LongText({ text, whole, className }: CutProps & { className?: string }): ReactNode {
  const parts = text.slice(0, PREVIEW_LENGTH).match(PARTS) ?? [];
  return (
    <>
      <CutNotice text={text} whole={whole} fileName="text.txt" />
      <pre className={className}>
        {parts.length < 3
          ? text
          : parts.map((part, index) => (
              <span key={index} className="text-part">
                {part}
              </span>
            ))}
      </pre>
    </>
  );
}

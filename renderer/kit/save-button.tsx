import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './button';

export function SaveButton({ text, fileName }: { text: string; fileName: string }): ReactNode {
  function save(): void {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return <IconButton icon={Download} label="Save as a file" onClick={save} />;
}

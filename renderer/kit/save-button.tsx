import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { saveFile } from '../save-file';
import { IconButton } from './button';

export function SaveButton({ text, fileName }: { text: string; fileName: string }): ReactNode {
  return <IconButton icon={Download} label="Save as a file" onClick={() => saveFile(fileName, text)} />;
}

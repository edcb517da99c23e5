import { Download } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { saveFile } from '../save-file';
import { IconButton } from './button';
import { OutgoingText } from './outgoing-text';

export function SaveButton({
  text,
  fileName,
}: {
  text: string | (() => string);
  fileName: string;
}): ReactNode {
  const prepare = use(OutgoingText);
  return (
    <IconButton
      icon={Download}
      label="Save as a file"
      onClick={() =>
        void prepare(typeof text === 'string' ? text : text()).then((prepared) =>
          saveFile(fileName, prepared),
        )
      }
    />
  );
}

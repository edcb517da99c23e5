import type { ReactNode } from 'react';
import { Dialog } from '../../kit/dialog';
import { FileField } from '../../kit/file-field';
import { openRecording, setOpeningShown, useOpening } from '../../stores/recordings';

export function OpenRecordingDialog(): ReactNode {
  const { isShown, refusal } = useOpening();
  if (!isShown) return null;
  return (
    <Dialog title="Open a recording" onClose={() => setOpeningShown(false)}>
      <div className="dialog-body">
        <FileField
          label="Recording"
          placeholder="bug.jsonl"
          verb="Open"
          onChoose={(file) => void openRecording(file)}
        />
        {refusal !== undefined && (
          <p className="refusal is-error" role="alert">
            {refusal}
          </p>
        )}
        <p className="muted">Or drop it on the window. Opening it starts nothing and connects to nothing.</p>
      </div>
    </Dialog>
  );
}

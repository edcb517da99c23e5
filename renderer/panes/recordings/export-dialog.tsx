import { useState, type ReactNode } from 'react';
import { countOf } from '../../../shared/text';
import { Button } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { useAttempt } from '../../kit/use-attempt';
import { closeExport, finishExport, useExport, type PendingExport } from '../../stores/recordings';
import { MaskedValues } from './masked-values';

/** Appears when a recording that is being exported has something to mask. */
export function ExportRecordingDialog(): ReactNode {
  const pending = useExport((state) => state.pending);
  return pending && <ExportForm {...pending} />;
}

function ExportForm({ fileName, masked }: PendingExport): ReactNode {
  const [kept, setKept] = useState<string[]>([]);
  const { attempt, refusal } = useAttempt();
  return (
    <Dialog title={`Export ${fileName}`} onClose={closeExport}>
      <div className="dialog-body">
        <p>
          {countOf(masked.length - kept.length, 'value')} will be masked. Keep a value only if it is not a
          secret.
        </p>
        <MaskedValues values={masked} kept={kept} onChange={setKept} />
        {refusal}
        <div className="dialog-buttons">
          {kept.length > 0 && (
            <p className="grow is-warning">{countOf(kept.length, 'value')} will be readable in the file.</p>
          )}
          <Button isPrimary data-autofocus onClick={() => attempt(finishExport(fileName, kept), closeExport)}>
            Export
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

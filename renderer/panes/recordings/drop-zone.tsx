import { useEffect, useState, type ReactNode } from 'react';
import { openRecording } from '../../stores/recordings';
import './recordings.css';

const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') === true;

/** Opens a file that is dropped on the window. */
export function DropZone(): ReactNode {
  const [isCovering, setCovering] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'drop', handle: (transfer: DataTransfer) => void): void =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer || !hasFiles(event)) return;
          event.preventDefault();
          handle(event.dataTransfer);
        },
        { signal: listening.signal, capture: true },
      );
    // The cover keeps a drop from the widget's frame, so it is left off for files that a widget may want.
    on('dragover', ({ items }) =>
      setCovering([...items].some(({ type }) => type === '' || type.includes('json'))),
    );
    on('drop', ({ files }) => {
      setCovering(false);
      for (const file of files) void openRecording(file);
    });
    return () => listening.abort();
  }, []);

  return (
    isCovering && (
      <div
        className="drop-zone"
        onDragLeave={() => setCovering(false)}
        onPointerMove={() => setCovering(false)}
      >
        Drop a recording to open it
      </div>
    )
  );
}

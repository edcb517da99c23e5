import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';
import { revealControls } from '../../../shared/text';
import { Dialog } from '../../kit/dialog';
import { Empty } from '../../kit/pane';
import { usePanes } from '../../stores/panes';
import { paletteEntries, type PaletteEntry } from './palette-entries';
import './palette.css';

const MAX_SHOWN = 60;

const close = (): void => usePanes.setState({ isPaletteShown: false });
const reveal = (row: HTMLElement | null): void => row?.scrollIntoView({ block: 'nearest' });

function choose(entry: PaletteEntry | undefined): void {
  if (!entry || entry.disabledReason) return;
  // Closed first, so that the focus is back where it was and a command may move it.
  document.querySelector<HTMLDialogElement>('dialog:has(.palette)')?.close();
  close();
  entry.run();
}

export function Palette(): ReactNode {
  const [entries] = useState(paletteEntries);
  const [{ text, index }, setState] = useState({ text: '', index: 0 });
  const id = useId();
  const words = text.toLowerCase().split(/\s+/);
  const shown = entries
    .filter(({ title }) => words.every((word) => title.toLowerCase().replaceAll(' ', '').includes(word)))
    .toSorted((a, b) => Number(a.disabledReason !== undefined) - Number(b.disabledReason !== undefined))
    .slice(0, MAX_SHOWN);

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || shown.length === 0) return;
    event.preventDefault();
    if (step === 0) choose(shown[index]);
    else setState({ text, index: (index + step + shown.length) % shown.length });
  }

  return (
    <Dialog title="Commands" onClose={close}>
      <div className="palette">
        <input
          className="field"
          data-autofocus
          role="combobox"
          aria-label="Command"
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown.length > 0 ? `${id}-${index}` : undefined}
          placeholder="A command, a tool, a host or a server"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setState({ text: target.value, index: 0 })}
          onKeyDown={onKeyDown}
        />
        <div id={id} role="listbox" aria-label="Commands" hidden={shown.length === 0}>
          {shown.map((entry, place) => (
            <div
              key={place}
              ref={place === index ? reveal : undefined}
              id={`${id}-${place}`}
              className="row"
              role="option"
              aria-selected={place === index}
              aria-disabled={entry.disabledReason !== undefined}
              onClick={() => choose(entry)}
            >
              <span className="clip grow">{revealControls(entry.title)}</span>
              <span className="row-aside">{entry.disabledReason ?? entry.aside}</span>
            </div>
          ))}
        </div>
        {shown.length === 0 && <Empty>Nothing has all of those words.</Empty>}
      </div>
    </Dialog>
  );
}

import { useRef, useState, type ReactNode } from 'react';
import { Button } from './button';
import './file-field.css';

interface FileFieldProps {
  label: string;
  placeholder: string;
  verb: string;
  onChoose(file: File | { path: string }): void;
}

/** A file, by its path or from the system's picker. */
export function FileField({ label, placeholder, verb, onChoose }: FileFieldProps): ReactNode {
  const [path, setPath] = useState('');
  const picker = useRef<HTMLInputElement>(null);
  return (
    <form
      className="file-field"
      onSubmit={(event) => {
        event.preventDefault();
        onChoose({ path });
      }}
    >
      <label className="labelled grow">
        {label}
        <input
          className="field mono"
          data-autofocus
          required
          spellCheck={false}
          placeholder={placeholder}
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
      </label>
      <Button isPrimary type="submit">
        {verb}
      </Button>
      <Button onClick={() => picker.current?.click()}>Browse…</Button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onChoose(file);
          target.value = '';
        }}
      />
    </form>
  );
}

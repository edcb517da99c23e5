import type { ReactNode, SubmitEvent } from 'react';
import type { Input, ServerState } from '../../../shared/servers';
import { Button } from '../../kit/button';
import { backend } from '../../stores/backend';

/** Asks for what a server's configuration leaves open. */
export function InputsForm({ server, inputs }: { server: ServerState; inputs: Input[] }): ReactNode {
  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const answers = new FormData(event.currentTarget);
    void backend.answerInputs(
      server.id,
      Object.fromEntries(inputs.map(({ id }) => [id, String(answers.get(id)).trim()])),
    );
  }

  return (
    <form className="inputs-form" aria-label={`Values for ${server.name}`} onSubmit={submit}>
      <p>
        <strong>{server.name}</strong> needs {inputs.length === 1 ? 'a value' : 'these values'} to connect.{' '}
        <span className="muted">Answers are kept only until Widgetscope quits.</span>
      </p>
      {inputs.map(({ id, description, isSecret, default: preset, options }, index) => (
        <label key={id} className="labelled">
          {description ?? id}
          {options ? (
            <select className="field" name={id} defaultValue={preset}>
              {options.map((option) => (
                <option key={option}>{option}</option>
              ))}
            </select>
          ) : (
            <input
              className="field mono"
              name={id}
              type={isSecret ? 'password' : 'text'}
              autoComplete="off"
              autoFocus={index === 0}
              defaultValue={preset}
            />
          )}
        </label>
      ))}
      <Button isPrimary type="submit">
        Connect
      </Button>
    </form>
  );
}

import { Plus, X } from 'lucide-react';
import { createContext, use, useId, useMemo, type ReactNode } from 'react';
import {
  allDefaults,
  emptyValue,
  fitsControl,
  shapeOf,
  type Control,
  type FieldShape,
} from '../../../shared/form-schema';
import { asArray, asObject } from '../../../shared/json';
import { IconButton, Toggle } from '../../kit/button';
import { draftOfValue, parseArguments, sendable, type Draft } from '../../stores/arguments';
import { argumentWarnings } from './argument-warnings';
import { ChoiceInput, JsonInput, NumberInput, TextInput } from './inputs';

/** In these props `undefined` means unset, which stays distinct from `null` and from empty. */
interface ValueProps {
  root: unknown;
  path: string;
  value: unknown;
  /** `at` is the path of the field that the change began in. */
  onChange(value: unknown, at?: string): void;
}

const BrokenFields = createContext<{ texts: Draft['brokenFields']; add(path: string, text: string): void }>({
  texts: {},
  add: () => undefined,
});

export function ArgumentsForm({
  schema,
  draft,
  onChange,
}: {
  schema: unknown;
  draft: Draft;
  onChange(draft: Draft): void;
}): ReactNode {
  const { args } = parseArguments(draft.text);
  const { control } = shapeOf(schema, schema);
  const listed =
    control.type === 'object' ? control : { type: 'object' as const, properties: [], required: [] };
  if (!args) return <p className="muted">Mend the JSON to use the form.</p>;
  if (listed.properties.length === 0 && Object.keys(args).length === 0)
    return <p className="muted">No arguments are listed.</p>;

  const add = (path: string, text: string): void =>
    onChange({ ...draft, brokenFields: { ...draft.brokenFields, [path]: text } });
  function change(value: unknown, at = ''): void {
    const isReplaced = (path: string): boolean =>
      path === at || path.startsWith(`${at}.`) || path.startsWith(`${at}[`);
    const stillBroken = Object.entries(draft.brokenFields).filter(([path]) => !isReplaced(path));
    onChange({ ...draftOfValue(value), brokenFields: Object.fromEntries(stillBroken) });
  }
  return (
    <BrokenFields value={{ texts: draft.brokenFields, add }}>
      <Properties control={listed} root={schema} path="" value={args} onChange={change} />
      {Object.keys(allDefaults(schema)).some((name) => !(name in args)) && (
        <AddButton
          label="Fill in the defaults"
          text="Fill in the defaults"
          onClick={() => change({ ...allDefaults(schema), ...args })}
        />
      )}
    </BrokenFields>
  );
}

/** Why the value cannot be sent, or where it departs from its schema. */
export function ArgumentsVerdict({ schema, draft }: { schema: unknown; draft: Draft }): ReactNode {
  const { args, error } = useMemo(() => sendable(draft), [draft]);
  const warnings = useMemo(() => (args ? argumentWarnings(args, schema) : []), [args, schema]);
  if (error !== undefined) {
    return (
      <p className="argument-verdict is-error" role="alert">
        {error}
      </p>
    );
  }
  return (
    warnings.length > 0 && (
      <p className="argument-verdict is-warning" role="status" title="It is sent as it is">
        {warnings.join(' ')}
      </p>
    )
  );
}

function Properties({
  control,
  root,
  path,
  value,
  onChange,
}: ValueProps & { control: Extract<Control, { type: 'object' }> }): ReactNode {
  const values = new Map(Object.entries(asObject(value)));
  const schemas = new Map(control.properties);
  // Keys that the schema does not list are sent too, so they are shown too.
  return [...new Set([...schemas.keys(), ...values.keys()])].map((name) => (
    <Field
      key={name}
      name={name}
      shape={shapeOf(schemas.get(name), root)}
      isRequired={control.required.includes(name)}
      root={root}
      path={path ? `${path}.${name}` : name}
      value={values.get(name)}
      onChange={(changed, at) => onChange(Object.fromEntries(new Map(values).set(name, changed)), at)}
    />
  ));
}

function Items({ items, root, path, value, onChange }: ValueProps & { items: unknown }): ReactNode {
  const values = asArray(value);
  const shape = shapeOf(items, root);
  return (
    <>
      {values.map((item, index) => (
        <Field
          key={index}
          name={`[${index}]`}
          shape={{ ...shape, description: undefined }}
          root={root}
          path={`${path}[${index}]`}
          value={item}
          onChange={(changed, at) => onChange(values.with(index, changed === undefined ? '' : changed), at)}
          onRemove={() => onChange(values.toSpliced(index, 1))}
        />
      ))}
      <AddButton
        label={`Add an item to ${path}`}
        text="Add item"
        onClick={() => onChange([...values, emptyValue(shape)], `${path}[${values.length}]`)}
      />
    </>
  );
}

interface FieldProps extends ValueProps {
  name: string;
  shape: FieldShape;
  isRequired?: boolean;
  onRemove?(): void;
}

function Field({ name, shape, isRequired, onRemove, onChange: passUp, ...rest }: FieldProps): ReactNode {
  const { path, value } = rest;
  const onChange: ValueProps['onChange'] = (changed, at = path) => passUp(changed, at);
  const valueProps = { ...rest, onChange };
  const id = useId();
  const isNull = value === null && shape.isNullable;
  return (
    <div className="form-field">
      <div className="form-label">
        <label className="mono clip" htmlFor={id}>
          {name}
        </label>
        <span className="row-aside grow">{isRequired ? `${shape.typeName}, required` : shape.typeName}</span>
        {shape.isNullable && (
          <Toggle
            isOn={isNull}
            aria-label={`Set ${path} to null`}
            onClick={() => onChange(isNull ? undefined : null)}
          >
            null
          </Toggle>
        )}
        {value !== undefined && (
          <IconButton
            icon={X}
            label={`${onRemove ? 'Remove' : 'Unset'} ${path}`}
            onClick={onRemove ?? (() => onChange(undefined))}
          />
        )}
      </div>
      {!isNull && <Editor id={id} shape={shape} {...valueProps} />}
      {shape.description && <p className="form-hint">{shape.description}</p>}
    </div>
  );
}

function Editor({ id, shape, ...valueProps }: ValueProps & { id: string; shape: FieldShape }): ReactNode {
  const { path, value, onChange } = valueProps;
  const broken = use(BrokenFields);
  const control: Control =
    value === undefined || fitsControl(shape.control, value) ? shape.control : { type: 'json' };
  const placeholder =
    shape.default === undefined ? 'unset' : `unset; the server assumes ${JSON.stringify(shape.default)}`;
  const input = { id, value, placeholder, onChange };
  switch (control.type) {
    case 'text':
      return <TextInput {...input} />;
    case 'number':
      return <NumberInput {...input} />;
    case 'choice':
      return <ChoiceInput {...input} options={control.options} titles={control.titles} />;
    case 'json':
      return (
        <JsonInput
          {...input}
          brokenText={new Map(Object.entries(broken.texts)).get(path)}
          onBroken={(text) => broken.add(path, text)}
        />
      );
    case 'array':
      return (
        <div className="form-group">
          <Items items={control.items} {...valueProps} />
        </div>
      );
    case 'object':
      // Opened only once it has a value, which is also what keeps a recursive schema finite.
      return (
        <div className="form-group">
          {value === undefined ? (
            <AddButton label={`Add ${path}`} text="Add" onClick={() => onChange(emptyValue(shape))} />
          ) : (
            <Properties control={control} {...valueProps} />
          )}
        </div>
      );
  }
}

function AddButton({ label, text, onClick }: { label: string; text: string; onClick(): void }): ReactNode {
  return (
    <button type="button" className="toggle form-add" aria-label={label} onClick={onClick}>
      <Plus />
      {text}
    </button>
  );
}

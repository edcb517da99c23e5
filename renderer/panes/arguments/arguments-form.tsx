import { Plus, X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { emptyValue, fitsControl, shapeOf, type Control, type FieldShape } from '../../../shared/form-schema';
import { asArray, asObject, type JsonObject } from '../../../shared/json';
import { IconButton, Toggle } from '../../kit/button';
import { ChoiceInput, JsonInput, NumberInput, TextInput } from './inputs';

/** In these props `undefined` means unset, which stays distinct from `null` and from empty. */
interface ValueProps {
  root: unknown;
  path: string;
  value: unknown;
  onChange(value: unknown): void;
}

export function ArgumentsForm({
  schema,
  args,
  onChange,
}: {
  schema: unknown;
  args: JsonObject;
  onChange(args: unknown): void;
}): ReactNode {
  const { control } = shapeOf(schema, schema);
  const listed =
    control.type === 'object' ? control : { type: 'object' as const, properties: [], required: [] };
  if (listed.properties.length === 0 && Object.keys(args).length === 0)
    return <p className="muted">This tool lists no arguments.</p>;
  return <Properties control={listed} root={schema} path="" value={args} onChange={onChange} />;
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
      onChange={(changed) => onChange(Object.fromEntries(new Map(values).set(name, changed)))}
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
          onChange={(changed) => onChange(values.with(index, changed === undefined ? '' : changed))}
          onRemove={() => onChange(values.toSpliced(index, 1))}
        />
      ))}
      <AddButton
        label={`Add an item to ${path}`}
        text="Add item"
        onClick={() => onChange([...values, emptyValue(shape)])}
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

function Field({ name, shape, isRequired, onRemove, ...valueProps }: FieldProps): ReactNode {
  const { path, value, onChange } = valueProps;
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
  const control: Control =
    value === undefined || fitsControl(shape.control, value) ? shape.control : { type: 'json' };
  const placeholder =
    shape.default === undefined ? 'unset' : `unset, defaults to ${JSON.stringify(shape.default)}`;
  const input = { id, value, placeholder, onChange };
  switch (control.type) {
    case 'text':
      return <TextInput {...input} />;
    case 'number':
      return <NumberInput {...input} />;
    case 'choice':
      return <ChoiceInput {...input} options={control.options} />;
    case 'json':
      return <JsonInput {...input} path={path} />;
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

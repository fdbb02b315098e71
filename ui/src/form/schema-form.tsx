import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, use, useId } from "react";
import { Badge } from "../parts/badge.js";
import { Problems } from "../payload/fields.js";
import { LinkingContext } from "../payload/linking.js";
import { isFields, isText } from "../payload/shapes.js";
import { PLACEHOLDER } from "../payload/text.js";
import { Value } from "../payload/value.js";
import { lookUp, words } from "../text/words.js";
import { ChoiceInput, JsonInput, NumberInput, TextInput } from "./inputs.js";
import { type Schema, type Shape, shapeOf } from "./schema.js";

interface FormProps {
  label: string;
  schema: Schema | undefined;
  /** The value before any edit. It settles the types that the schema leaves open. */
  original?: unknown;
  value: unknown;
  onChange: (value: unknown) => void;
}

interface FieldProps extends FormProps {
  root: Schema | undefined;
  path: string;
  optional: boolean;
}

type PartProps = FieldProps & { shape: Shape };

const INPUTS = { text: TextInput, number: NumberInput, choice: ChoiceInput, json: JsonInput };
const LONG_TEXT = /^$|(^|[._])(input|message|text|body|reply|request|description|document|note)$/;

export function SchemaForm(props: FormProps): ReactNode {
  return <Field {...props} root={props.schema} path="" optional={false} />;
}

function Field(props: FieldProps): ReactNode {
  const { label, schema, original, value, root, path, optional, onChange } = props;
  const { readings, active, point } = use(LinkingContext);
  const id = useId();
  const shape = shapeOf(schema, original, root);
  const reading = readings.get(path);
  const isRevealed =
    isText(original) && PLACEHOLDER.test(original) && reading !== undefined && reading.value !== original;
  const title = (
    <>
      {shape.title ?? label}
      {Boolean(reading?.doubtful) && <Badge tone="warn">Check this</Badge>}
    </>
  );
  const notes = (
    <>
      {isRevealed && (
        <p className="hint">
          {original} stands for <Value value={reading?.value} />
        </p>
      )}
      <Problems reading={reading} />
      {shape.description && <p className="hint">{shape.description}</p>}
    </>
  );
  const marks = { "data-field": path, "data-active": active === path, onFocus: () => reading && point(path, "source") };
  if (shape.control === "group" && path === "") return <Group {...props} shape={shape} />;
  if (shape.control === "group" || shape.control === "list") {
    const Parts = shape.control === "group" ? Group : List;
    return (
      <fieldset className="control" {...marks}>
        <legend>{title}</legend>
        {notes}
        <Parts {...props} shape={shape} />
      </fieldset>
    );
  }
  const Input = INPUTS[shape.control];
  const emptied = original === "" ? "" : shape.nullable ? null : optional || shape.control !== "text" ? undefined : "";
  const roomy = LONG_TEXT.test(path) || (typeof original === "string" && /\n|.{80}/.test(original));
  return (
    <div className="control" {...marks}>
      <label htmlFor={id}>{title}</label>
      <Input id={id} shape={shape} value={value} roomy={roomy} onChange={(next) => onChange(next ?? emptied)} />
      {notes}
    </div>
  );
}

function Group({ shape, root, path, original, value, optional, onChange }: PartProps): ReactNode {
  const { readings } = use(LinkingContext);
  const [before, now] = [isFields(original) ? original : {}, isFields(value) ? value : {}];
  // A schema may refer to itself, so an empty one is drawn only on request.
  if (value == null && path.split(".").length > 2) return <AddButton onClick={() => onChange({})} />;
  const pathOf = (key: string): string => (path ? `${path}.${key}` : key);
  const doubts = [...readings.values()].filter((reading) => reading.doubtful).map(({ field }) => `${field}.`);
  const rank = (key: string): number => (doubts.some((field) => field.startsWith(`${pathOf(key)}.`)) ? 0 : 1);
  const keys = Object.keys({ ...shape.properties, ...before }).sort((a, b) => rank(a) - rank(b));
  const others = isFields(shape.additionalProperties) ? shape.additionalProperties : undefined;
  function change(key: string, next: unknown): void {
    const kept = Object.entries({ ...now, [key]: next }).filter(([, item]) => item !== undefined);
    onChange(kept.length === 0 && optional && original === undefined ? undefined : Object.fromEntries(kept));
  }
  return (
    <div className="controls">
      {keys.map((key) => (
        <Field
          key={key}
          label={key === "input" ? "Message" : words(key)}
          schema={lookUp(shape.properties ?? {}, key) ?? others}
          root={root}
          path={pathOf(key)}
          optional={!shape.required?.includes(key)}
          original={lookUp(before, key)}
          value={lookUp(now, key)}
          onChange={(next) => change(key, next)}
        />
      ))}
    </div>
  );
}

function List({ shape, root, path, label, original, value, onChange }: PartProps): ReactNode {
  const items: unknown[] = Array.isArray(value) ? value : [];
  const before: unknown[] = Array.isArray(original) ? original : [];
  return (
    <div className="controls">
      {items.map((item, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the items have only their position, and hold no state
        <div key={index} className="list-item">
          <Field
            label={`${label} ${index + 1}`}
            schema={shape.items}
            root={root}
            path={`${path}.${index}`}
            optional={false}
            original={before[index] ?? before[0]}
            value={item}
            onChange={(next) => onChange(items.with(index, next ?? null))}
          />
          <button
            type="button"
            className="quiet icon"
            aria-label={`Remove ${label} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          >
            <Trash2 size={16} />
          </button>
        </div>
      ))}
      <AddButton label={label} onClick={() => onChange([...items, null])} />
    </div>
  );
}

function AddButton({ label, onClick }: { label?: string; onClick: () => void }): ReactNode {
  return (
    <button type="button" className="small" aria-label={label && `Add to ${label}`} onClick={onClick}>
      <Plus size={14} /> Add
    </button>
  );
}

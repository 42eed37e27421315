export type FormValue = string | number | boolean | string[];

/** By the id of the field. A field that was left empty has no entry. */
export type FormValues = Record<string, FormValue>;

export interface FormChoice {
  value: string;
  label: string;
  description?: string;
  /** A sketch or some code that shows what the choice means. */
  preview?: string;
}

export type TextFormat = 'email' | 'uri' | 'date' | 'date-time';

interface FieldLabel {
  id: string;
  label: string;
  description?: string;
  required: boolean;
  /** Its answer goes to the agent, and is stored nowhere. */
  secret: boolean;
  initial?: FormValue;
}

/** `min` and `max` bound a text's length, a number, or how many choices are picked. */
export type FormField = FieldLabel &
  // A pattern is only shown. Running an agent's regular expression could hang the server.
  (
    | { type: 'text'; min?: number; max?: number; format?: TextFormat; pattern?: string }
    | { type: 'number' | 'integer'; min?: number; max?: number }
    | { type: 'boolean' }
    | { type: 'one'; choices: FormChoice[] }
    | { type: 'many'; choices: FormChoice[]; min?: number; max?: number }
    | { type: 'unknown' }
  );

/** A secret field that was filled in has the value null. */
export type StoredValues = Record<string, FormValue | null>;

export type FormAnswer =
  | { status: 'open' }
  | { status: 'expired' }
  | { status: 'declined'; by: string }
  | { status: 'answered'; by: string; values: StoredValues };

/** Questions that an agent waits on within its turn. */
export interface FormBody {
  kind: 'form';
  fields: FormField[];
  answer: FormAnswer;
}

/** What the agent is told. */
export type FormReply = { action: 'accept'; content: FormValues } | { action: 'decline' | 'cancel' };

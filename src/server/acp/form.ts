import type { CreateElicitationRequest } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { FormChoice, FormField } from '@/domain/agent-form';

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const titledChoice = z.object({
  const: z.string(),
  title: z.string(),
  description: optional(z.string()),
  _meta: optional(z.object({ '_claude/askUserQuestionOption': z.object({ preview: z.string() }) })),
});
const plainChoices = optional(z.array(z.string()));
const titledChoices = optional(z.array(titledChoice));

const property = z.object({
  type: optional(z.string()),
  title: optional(z.string()),
  description: optional(z.string()),
  default: optional(z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])),
  format: optional(z.enum(['email', 'uri', 'date', 'date-time'])),
  pattern: optional(z.string()),
  minLength: optional(z.number()),
  maxLength: optional(z.number()),
  minimum: optional(z.number()),
  maximum: optional(z.number()),
  minItems: optional(z.number()),
  maxItems: optional(z.number()),
  enum: plainChoices,
  oneOf: titledChoices,
  items: optional(z.object({ enum: plainChoices, anyOf: titledChoices })),
  _meta: optional(z.object({ codex: z.object({ isSecret: z.boolean() }) })),
});

const formRequest = z.object({
  mode: z.literal('form'),
  requestedSchema: z.object({
    properties: z.record(z.string(), property).default({}),
    required: optional(z.array(z.string())),
  }),
});

function readChoices(titled: z.infer<typeof titledChoices>, plain: string[] | undefined): FormChoice[] | undefined {
  if (!titled) return plain?.map((value) => ({ value, label: value }));
  return titled.map((choice) => ({
    value: choice.const,
    label: choice.title,
    description: choice.description,
    preview: choice._meta?.['_claude/askUserQuestionOption'].preview,
  }));
}

function readField(id: string, sent: z.infer<typeof property>, required: boolean): FormField {
  const secret = sent._meta?.codex.isSecret ?? false;
  const label = {
    id,
    label: sent.title ?? '',
    description: sent.description,
    required,
    secret,
    initial: secret ? undefined : sent.default,
  };
  switch (sent.type) {
    case 'string': {
      const choices = readChoices(sent.oneOf, sent.enum);
      if (choices) return { ...label, type: 'one', choices };
      const { minLength: min, maxLength: max, format, pattern } = sent;
      return { ...label, type: 'text', min, max, format, pattern };
    }
    case 'number':
    case 'integer':
      return { ...label, type: sent.type, min: sent.minimum, max: sent.maximum };
    case 'boolean':
      return { ...label, type: 'boolean' };
    case 'array': {
      const choices = readChoices(sent.items?.anyOf, sent.items?.enum);
      if (choices) return { ...label, type: 'many', choices, min: sent.minItems, max: sent.maxItems };
    }
  }
  return { ...label, type: 'unknown' };
}

/** The fields that an elicitation asks for, or null if it is not a form. */
export function readForm(request: CreateElicitationRequest): FormField[] | null {
  const schema = formRequest.safeParse(request).data?.requestedSchema;
  if (!schema) return null;
  const fields = Object.entries(schema.properties).map(([id, sent]) =>
    readField(id, sent, schema.required?.includes(id) ?? false),
  );
  // Only the message can stand in for a title, and only for one field.
  return fields.map((field, index) => (index === 0 ? field : { ...field, label: field.label || field.id }));
}

import { z } from 'zod';
import type { AgentOption } from '@/domain/agent-options';
import type { Selector, Setting } from '@/domain/session';

const SHOWN_CHARACTERS = 300;

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().catch(null);

const choice = z.object({ value: z.string(), name: z.string() });
const selectOption = z.object({
  // Agents from before there were other types give none.
  type: z.literal('select').optional(),
  currentValue: z.string(),
  options: z.array(z.union([choice, z.object({ options: z.array(choice) })])),
});
const configOption = z.looseObject({
  id: z.string(),
  name: lenient(z.string()),
  description: lenient(z.string()),
  category: lenient(z.string()),
});

// The SDK does not validate replies. `models` left the protocol, but it is all that Gemini sends.
const offerSchema = z
  .object({
    configOptions: lenient(z.array(lenient(configOption))),
    modes: lenient(
      z.object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string(), name: z.string() })) }),
    ),
    models: lenient(
      z.object({
        currentModelId: z.string(),
        availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
      }),
    ),
  })
  .catch({});

/** `configId` is set when the setting is a config option; otherwise it has a method of its own. */
export type Offer = Selector & { configId: string | null };

export interface Offers extends Partial<Record<Setting, Offer>> {
  options?: AgentOption[];
}

function readOption(sent: z.infer<typeof configOption>): AgentOption {
  const { id, name, description, category, type, currentValue } = sent;
  const label = {
    id,
    name: name || id,
    description: description?.slice(0, SHOWN_CHARACTERS) ?? null,
    category: category ?? null,
  };
  if (type === 'boolean' && typeof currentValue === 'boolean') return { ...label, type, current: currentValue };
  const select = selectOption.safeParse(sent).data;
  if (!select) {
    const shown = typeof currentValue === 'string' ? currentValue : (JSON.stringify(currentValue) ?? '');
    return { ...label, type: 'unknown', current: shown.slice(0, SHOWN_CHARACTERS) };
  }
  const choices = select.options.flatMap((entry) => ('value' in entry ? [entry] : entry.options));
  return {
    ...label,
    type: 'select',
    current: select.currentValue,
    choices: choices.map(({ value, name }) => ({ id: value, name })),
  };
}

/** The modes, models and options in a reply or update, in whichever of its three ways an agent states them. */
export function readOffers(reply: unknown): Offers {
  const { configOptions, modes, models } = offerSchema.parse(reply);
  const offers: Offers = {};
  if (modes) offers.mode = { configId: null, current: modes.currentModeId, choices: modes.availableModes };
  if (models) {
    const choices = models.availableModels.map(({ modelId, name }) => ({ id: modelId, name }));
    offers.model = { configId: null, current: models.currentModelId, choices };
  }
  if (!configOptions) return offers;

  offers.options = [];
  const taken = new Set<Setting>();
  for (const option of configOptions.flatMap((sent) => (sent ? readOption(sent) : []))) {
    const { category } = option;
    if (option.type === 'select' && (category === 'mode' || category === 'model') && !taken.has(category)) {
      taken.add(category);
      offers[category] = { configId: option.id, current: option.current, choices: option.choices };
    } else {
      offers.options.push(option);
    }
  }
  return offers;
}

/** The SDK strips options of an unknown type from an update, though not from a reply. So those known before stay. */
export function afterUpdate(before: Offers, update: unknown): Offers {
  const { options = [], ...settings } = readOffers(update);
  const stripped = before.options?.filter(
    ({ id, type }) => type === 'unknown' && !options.some((option) => option.id === id),
  );
  return { ...before, ...settings, options: [...options, ...(stripped ?? [])] };
}

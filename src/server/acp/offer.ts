import { z } from 'zod';
import type { Selector, Setting } from '@/domain/session';

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().catch(null);

const choice = z.object({ value: z.string(), name: z.string() });
const selectOption = z.object({
  id: z.string(),
  category: lenient(z.string()),
  currentValue: z.string(),
  options: z.array(z.union([choice, z.object({ options: z.array(choice) })])),
});

// The SDK does not validate replies. `models` left the protocol, but it is all that Gemini sends.
const offerSchema = z
  .object({
    configOptions: lenient(z.array(lenient(selectOption))),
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

/** The modes and models in a reply or update, in whichever of its three ways an agent states them. */
export function readOffers(reply: unknown): Partial<Record<Setting, Offer>> {
  const { configOptions, modes, models } = offerSchema.parse(reply);
  const offers: Partial<Record<Setting, Offer>> = {};
  if (modes) offers.mode = { configId: null, current: modes.currentModeId, choices: modes.availableModes };
  if (models) {
    const choices = models.availableModels.map(({ modelId, name }) => ({ id: modelId, name }));
    offers.model = { configId: null, current: models.currentModelId, choices };
  }
  for (const setting of ['mode', 'model'] as const) {
    const option = configOptions?.find((candidate) => candidate?.category === setting);
    if (!option) continue;
    const choices = option.options.flatMap((entry) => ('value' in entry ? [entry] : entry.options));
    offers[setting] = {
      configId: option.id,
      current: option.currentValue,
      choices: choices.map(({ value, name }) => ({ id: value, name })),
    };
  }
  return offers;
}

import type { Price, Tokens } from '@/domain/usage';

/** When these list prices were looked up. They are for standard speed and short prompts. */
export const PRICES_DATED = '2026-12-29';

const anthropic = (input: number, cacheRead: number, output: number): Price => {
  return { input, cacheWrite: input * 1.25, longCacheWrite: input * 2, cacheRead, output };
};

const paidCache = (input: number, cacheRead: number, output: number): Price => {
  return { input, cacheWrite: input * 1.25, cacheRead, output };
};

const flat = (input: number, cacheRead: number, output: number): Price => {
  return { input, cacheWrite: input, cacheRead, output };
};

const table = new Map(
  Object.entries({
    'claude-fable-5-2': anthropic(8, 0.2, 40),
    'claude-fable-5-1': anthropic(10, 0.25, 50),
    'claude-fable-5': anthropic(10, 1, 50),
    'claude-opus-5-5': anthropic(4, 0.2, 20),
    'claude-opus-5': anthropic(5, 0.5, 25),
    'claude-opus-4-8': anthropic(5, 0.5, 25),
    'claude-opus-4-7': anthropic(5, 0.5, 25),
    'claude-opus-4-6': anthropic(5, 0.5, 25),
    'claude-opus-4-5': anthropic(5, 0.5, 25),
    'claude-opus-4-1': anthropic(15, 1.5, 75),
    'claude-opus-4': anthropic(15, 1.5, 75),
    'claude-sonnet-5-5': anthropic(2, 0.1, 10),
    'claude-sonnet-5': anthropic(2, 0.2, 10),
    'claude-sonnet-4-6': anthropic(3, 0.3, 15),
    'claude-sonnet-4-5': anthropic(3, 0.3, 15),
    'claude-sonnet-4': anthropic(3, 0.3, 15),
    'claude-haiku-5-5': anthropic(0.1, 0.01, 0.5),
    'claude-haiku-4-5': anthropic(1, 0.1, 5),
    'gpt-6.3-astra': paidCache(8, 0.4, 40),
    'gpt-6.2-astra': paidCache(8, 0.4, 40),
    'gpt-6.2-sol': paidCache(2, 0.1, 10),
    'gpt-6-astra': paidCache(10, 1, 50),
    'gpt-6.1-sol': paidCache(2, 0.1, 10),
    'gpt-6.1-terra': paidCache(1, 0.05, 5),
    'gpt-6-sol': paidCache(2, 0.2, 10),
    'gpt-6-luna': paidCache(0.1, 0.01, 0.5),
    'gpt-5.6-sol': paidCache(4, 0.4, 20),
    'gpt-5.6-terra': paidCache(2, 0.2, 12),
    'gpt-5.6-luna': paidCache(0.2, 0.02, 1.2),
    'gpt-5.5': flat(5, 0.5, 30),
    'gpt-5.4': flat(2.5, 0.25, 15),
    'gpt-5.4-mini': flat(0.75, 0.075, 4.5),
    'gpt-5.3-codex': flat(1.75, 0.175, 14),
    'gpt-5.2-codex': flat(1.75, 0.175, 14),
    'gpt-5.1-codex': flat(1.25, 0.125, 10),
    'gpt-5': flat(1.25, 0.125, 10),
    'gpt-5-codex': flat(1.25, 0.125, 10),
    'gpt-5-mini': flat(0.25, 0.025, 2),
    'gpt-5-nano': flat(0.05, 0.005, 0.4),
    'gemini-3.8-flash': flat(0.75, 0.075, 3.75),
    'gemini-3.7-flash': flat(0.75, 0.075, 3.75),
    'gemini-3.6-flash': flat(0.75, 0.075, 3.75),
    'gemini-3.5-flash': flat(1.5, 0.15, 9),
    'gemini-3.5-flash-lite': flat(0.3, 0.03, 2.5),
    'gemini-3.1-pro-preview': flat(2, 0.2, 12),
    'gemini-3.1-pro-preview-customtools': flat(2, 0.2, 12),
    'gemini-3.1-flash-lite': flat(0.25, 0.025, 1.5),
    'gemini-3-pro-preview': flat(2, 0.2, 12),
    'gemini-3-flash-preview': flat(0.5, 0.05, 3),
    'gemini-2.5-pro': flat(1.25, 0.125, 10),
    'gemini-2.5-flash': flat(0.3, 0.03, 2.5),
    'gemini-2.5-flash-lite': flat(0.1, 0.01, 0.4),
  }),
);

/** Changes that were announced when the table was made. */
const changes = [
  {
    from: '2027-01-01',
    models: ['gemini-3.8-flash', 'gemini-3.7-flash', 'gemini-3.6-flash'],
    price: flat(1.5, 0.15, 7.5),
  },
];

/** A provider's prefix, a context size and a snapshot's date are ignored. Nothing else is guessed from a name. */
export function listPrice(model: string, day: string) {
  const name = model.replace(/^.*\/|\[\w+\]$/g, '').replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '');
  return changes.findLast(({ from, models }) => from <= day && models.includes(name))?.price ?? table.get(name) ?? null;
}

export function estimate(price: Price, tokens: Tokens, longCacheWrite: number) {
  const perMillion =
    tokens.input * price.input +
    tokens.output * price.output +
    tokens.cacheRead * price.cacheRead +
    (tokens.cacheWrite - longCacheWrite) * price.cacheWrite +
    longCacheWrite * (price.longCacheWrite ?? price.cacheWrite);
  return perMillion / 1e6;
}

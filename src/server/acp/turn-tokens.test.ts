import { expect, test } from 'vitest';
import { readTurnTokens } from './turn-tokens';

const tokens = { input: 100, cacheWrite: 0, cacheRead: 40, output: 30 };

test.for([
  ['cache apart', { inputTokens: 100, outputTokens: 30 }],
  ['cache inside input', { inputTokens: 140, outputTokens: 30 }],
  ['reasoning inside output', { inputTokens: 100, outputTokens: 30, thoughtTokens: 10 }],
  ['reasoning apart', { inputTokens: 100, outputTokens: 20, thoughtTokens: 10 }],
  ['cache inside, reasoning apart', { inputTokens: 140, outputTokens: 20, thoughtTokens: 10 }],
] as const)('%s', ([, usage]) => {
  expect(readTurnTokens({ usage: { ...usage, cachedReadTokens: 40, totalTokens: 170 } })).toEqual(tokens);
});

test.for([{}, { usage: null }, { usage: { inputTokens: -1, outputTokens: 'many' } }])('%j gives none', (reply) => {
  expect(readTurnTokens(reply)).toBeNull();
});

import { expect, test } from 'vitest';
import { joinPhrases, mapTexts, phrase, renderPhrase } from './phrase';

test('masking reaches every text of a phrase, and leaves it translatable', () => {
  const at = new Date('2027-01-01T00:00:00Z');
  const refusal = joinPhrases([phrase`${'secret'} failed ${3} times at ${at}.`, 'git said: secret']);
  const masked = mapTexts(refusal, (text) => text.replaceAll('secret', '***'));
  const reader = {
    translate: (key) => key.replace('failed', 'scheiterte'),
    formatTime: (time) => time.slice(0, 4),
  };
  expect(renderPhrase(masked, reader)).toBe('*** scheiterte 3 times at 2027. git said: ***');
});

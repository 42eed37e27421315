export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad';

export const toneText: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
};

export const toneWash: Record<Tone, string> = {
  neutral: 'bg-wash',
  accent: 'bg-accent-wash',
  good: 'bg-good-wash',
  warn: 'bg-warn-wash',
  bad: 'bg-bad-wash',
};

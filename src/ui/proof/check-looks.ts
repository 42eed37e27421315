import { CircleCheck, CircleDashed, CircleX, History, Hourglass, Repeat2, TriangleAlert } from 'lucide-react';
import { busyLook, type Look } from '../kit/badge';

export const checkLooks = {
  passed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'bad' },
  error: { icon: TriangleAlert, tone: 'warn' },
  flaky: { icon: Repeat2, tone: 'warn' },
  stale: { icon: History, tone: 'warn' },
  unrun: { icon: CircleDashed, tone: 'neutral' },
  awaited: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
} satisfies Record<string, Look>;

import { CircleCheck, CircleDashed, CircleX, History, Hourglass, TriangleAlert } from 'lucide-react';
import { busyLook, type Look } from '../kit/badge';

export const checkLooks = {
  passed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleX, tone: 'bad' },
  error: { icon: TriangleAlert, tone: 'bad' },
  stale: { icon: History, tone: 'warn' },
  unrun: { icon: CircleDashed, tone: 'neutral' },
  awaited: { icon: Hourglass, tone: 'neutral' },
  running: busyLook,
} satisfies Record<string, Look>;

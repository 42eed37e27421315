import { Check, CirclePause, Equal, Flag, Minus, ShieldAlert, Trophy, X } from 'lucide-react';
import type { RivalResult } from '@/domain/race';
import type { RaceStatus } from '@/domain/race-summary';
import { busyLook, type Look } from '../kit/badge';

export const raceLooks: Record<RaceStatus, Look> = {
  waiting: { icon: Flag, tone: 'neutral' },
  running: busyLook,
  examining: busyLook,
  ready: { icon: Flag, tone: 'accent' },
  tie: { icon: Equal, tone: 'warn' },
  none_verified: { icon: ShieldAlert, tone: 'warn' },
  stopped: { icon: CirclePause, tone: 'neutral' },
  decided: { icon: Trophy, tone: 'good' },
};

export const resultLooks: Record<RivalResult, Look> = {
  passed: { icon: Check, tone: 'good' },
  failed: { icon: X, tone: 'bad' },
  unloaded: { icon: Minus, tone: 'neutral' },
};

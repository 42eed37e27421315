import { Gauge, Hourglass } from 'lucide-react';
import type { LimitWait } from '@/domain/usage-limit';
import type { Look } from '../kit/badge';

export const limitLook = ({ status }: LimitWait): Look =>
  status === 'offered' ? { icon: Gauge, tone: 'warn' } : { icon: Hourglass, tone: 'neutral' };

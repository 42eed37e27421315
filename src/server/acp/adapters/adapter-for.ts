import type { Clock } from '@/common/clock';
import type { AgentKind } from '@/domain/agent';
import { Adapter } from './standard';

const adapters: Partial<Record<AgentKind, typeof Adapter>> = {};

export const adapterFor = (kind: AgentKind, clock: Clock) => new (adapters[kind] ?? Adapter)(clock);

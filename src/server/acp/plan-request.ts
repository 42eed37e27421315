import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { limits } from '@/domain/limits';

const withPlan = z.object({ plan: z.string().trim().min(1).max(limits.messageCharacters) });

/** The plan, if the call asks to leave plan mode and carry it out. One too long to store stays an ordinary request. */
export const planIn = ({ kind, rawInput }: ToolCallUpdate) =>
  kind === 'switch_mode' ? withPlan.safeParse(rawInput).data?.plan : undefined;

export const changesFiles = ({ kind }: ToolCallUpdate) => kind === 'edit' || kind === 'delete' || kind === 'move';

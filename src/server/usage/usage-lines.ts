import { and, eq, exists, gt, isNotNull, type SQL, sql } from 'drizzle-orm';
import type { PgColumn } from 'drizzle-orm/pg-core';
import { clientNames } from '@/domain/observed';
import { addTokens, type Price, type SessionUsage, type Tokens, totalTokens, type Usage } from '@/domain/usage';
import { among } from '../db/among';
import { type Db, only } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { conversations, logs, observedSessions, prices, rollups } from '../db/schema/usage';
import { dayOf, dayOfSlot } from './day';
import { UNKNOWN_MODEL } from './logs/reader';
import { estimate, listPrice } from './prices';

/** What one task spent on one day with one agent and model, from one source. Every figure shown is a sum of these. */
export interface UsageLine extends SessionUsage {
  taskId: string | null;
  day: string;
  agent: string;
  model: string;
  basis: 'logs' | 'agent_reported' | 'unknown';
  costBasis: 'client' | 'estimate' | 'unpriced';
  isUnattributed: boolean;
  isUncertain: boolean;
}

type Scope = { taskIds: string[] } | { projectId: string };

const within = (scope: Scope, table: { taskId: PgColumn; projectId: PgColumn }) =>
  'taskIds' in scope ? among(table.taskId, scope.taskIds) : eq(table.projectId, scope.projectId);

const total = (column: PgColumn) => sql`sum(${column})`.mapWith(Number);

export async function readLines(db: Db, scope: Scope) {
  return [...(await readLogged(db, scope)), ...(await readReported(db, scope))];
}

function priced(own: SessionUsage, price: Price | null, longCacheWrite = 0) {
  if (own.cost) return { ...own, costBasis: 'client' } as const;
  if (!own.tokens || !price) return { ...own, costBasis: 'unpriced' } as const;
  const cost = { amount: estimate(price, own.tokens, longCacheWrite), currency: 'USD' };
  return { ...own, cost, costBasis: 'estimate' } as const;
}

/** What to group rollups by, so that no group spans two days. A project has too many slots to return each. */
async function dayGroup(db: Db, scope: Scope) {
  const { slot } = rollups;
  if ('taskIds' in scope) return slot;
  const used = await db
    .select({ slots: sql<string | null>`string_agg(distinct ${slot}::text, ',')` })
    .from(rollups)
    .where(and(eq(rollups.projectId, scope.projectId), isNotNull(slot)));
  const slots = (only(used).slots?.split(',') ?? []).map(Number).sort((a, b) => a - b);
  const days = slots.map(dayOfSlot);
  const firsts = slots.filter((_, index) => days[index] !== days[index - 1]);
  return sql`width_bucket(${slot}, ${`{${firsts}}`}::text::integer[])`;
}

async function readLogged(db: Db, scope: Scope): Promise<UsageLine[]> {
  const { slot, model, isUnattributed } = rollups;
  const { taskId, client } = observedSessions;
  const keys = { taskId, client, model, isUnattributed, isUncertain: logs.isUncertain, override: prices.price };
  const byDay = await dayGroup(db, scope);
  const rows = await db
    .select({
      ...keys,
      firstSlot: sql<number | null>`min(${slot})`,
      storedDay: sql<string>`min(${rollups.day})`,
      tokens: {
        input: total(rollups.input),
        cacheWrite: total(rollups.cacheWrite),
        cacheRead: total(rollups.cacheRead),
        output: total(rollups.output),
      },
      longCacheWrite: total(rollups.longCacheWrite),
      amount: sql<number | null>`sum(${rollups.cost})`,
    })
    .from(observedSessions)
    .innerJoin(logs, eq(logs.observedId, observedSessions.id))
    .innerJoin(rollups, and(eq(rollups.projectId, logs.projectId), eq(rollups.logKey, logs.key)))
    .leftJoin(prices, and(eq(prices.projectId, rollups.projectId), eq(prices.model, model)))
    .where(within(scope, observedSessions))
    .groupBy(
      ...Object.values(keys),
      sql`${rollups.cost} is null`,
      byDay,
      sql`case when ${slot} is null then ${rollups.day} end`,
    );
  return rows.map(({ client: id, tokens, amount, override, longCacheWrite, firstSlot, storedDay, ...line }) => {
    const day = firstSlot === null ? storedDay : dayOfSlot(firstSlot);
    const cost = amount === null ? null : { amount, currency: 'USD' };
    const price = override ?? listPrice(line.model, day);
    return { ...line, ...priced({ tokens, cost }, price, longCacheWrite), day, agent: clientNames[id], basis: 'logs' };
  });
}

/** The usage that agents reported over ACP. It is used for a chat only until that chat's log has been imported. */
async function readReported(db: Db, scope: Scope): Promise<UsageLine[]> {
  const model = sql<string>`coalesce(${sessions.controls}->'model'->>'current', ${sessions.model}, ${UNKNOWN_MODEL})`;
  const isLogged = (where: SQL | undefined) =>
    exists(
      db
        .select({ key: logs.key })
        .from(conversations)
        .innerJoin(observedSessions, eq(observedSessions.providerId, conversations.providerId))
        .innerJoin(logs, eq(logs.observedId, observedSessions.id))
        .where(
          and(eq(conversations.sessionId, sessions.id), eq(observedSessions.projectId, sessions.projectId), where),
        ),
    );
  // A log that matches several chats counts for no task, but does count in the project's total. There, adding the
  // reported usage would count it twice.
  const isCounted = isLogged('taskIds' in scope ? eq(observedSessions.chatId, sessions.id) : undefined);
  const { taskId, agentName: agent, usage, createdAt } = sessions;
  const rows = await db
    .select({ taskId, agent, usage, createdAt, model, override: prices.price })
    .from(sessions)
    .leftJoin(prices, and(eq(prices.projectId, sessions.projectId), eq(prices.model, model)))
    .where(and(within(scope, sessions), gt(sessions.turnPosition, 0), sql`not ${isCounted}`));
  return rows.map(({ usage: reported, createdAt: at, override, ...line }) => {
    const day = dayOf(at.getTime());
    return {
      ...line,
      ...priced(
        { tokens: reported?.tokens ?? null, cost: reported?.cost ?? null },
        override ?? listPrice(line.model, day),
      ),
      day,
      isUnattributed: false,
      isUncertain: false,
      basis: reported?.tokens || reported?.cost ? 'agent_reported' : 'unknown',
    };
  });
}

function commonOrMixed<Value, Fallback>(values: Value[], none: Fallback) {
  const [first = none, another] = new Set(values);
  return another ? 'mixed' : first;
}

const tokensIn = (lines: UsageLine[]): Tokens[] => lines.flatMap(({ tokens }) => tokens ?? []);
const countIn = (lines: UsageLine[]) => tokensIn(lines).reduce((sum, tokens) => sum + totalTokens(tokens), 0);

/** Amounts in two currencies are not added: beside others, only dollars count, and the rest is unpriced. */
export function sumLines(lines: UsageLine[], inCurrency?: string): Usage {
  const common = commonOrMixed(
    lines.flatMap(({ cost }) => cost?.currency ?? []),
    'USD',
  );
  const currency = inCurrency ?? (common === 'mixed' ? 'USD' : common);
  const paid = lines.filter(({ cost }) => cost?.currency === currency);
  const tokens = tokensIn(lines);
  const bases = lines.flatMap(({ basis }) => (basis === 'unknown' ? [] : [basis]));
  return {
    tokens: tokens.length > 0 ? tokens.reduce(addTokens) : null,
    cost: paid.length > 0 ? { amount: paid.reduce((sum, { cost }) => sum + (cost?.amount ?? 0), 0), currency } : null,
    basis: commonOrMixed(bases, 'unknown' as const),
    costBasis: commonOrMixed(
      paid.map(({ costBasis }) => costBasis),
      'unpriced' as const,
    ),
    unpricedTokens: countIn(lines) - countIn(paid),
    unattributedTokens: countIn(lines.filter(({ isUnattributed }) => isUnattributed)),
    isUncertain: lines.some(({ isUncertain }) => isUncertain),
    sessionsWithoutFigures: lines.length - bases.length,
  };
}

import type { ForgeProblem } from '@/domain/forge';
import type { Db } from '../db/database';
import { personalForgeTokens } from '../db/schema/forges';
import { type ForgeRow, isPersonalToken } from './forge-rows';
import type { TokenPlace } from './token-cipher';

/** A forge, and the stored token with which someone reaches it. */
export interface ForgeAccess {
  forge: ForgeRow;
  /** Null if it is the project's token. */
  userId: string | null;
  login: string;
  encryptedToken: string;
  /** What was last wrong with this token. */
  tokenProblem: ForgeProblem | null;
  outage: ForgeProblem | null;
}

/** That person's token if they have one, however it fares, and else the project's. */
export async function readAccess(db: Db, forge: ForgeRow, userId: string | null): Promise<ForgeAccess> {
  const outage = forge.problem?.cause === 'away' ? forge.problem : null;
  const [own] = userId ? await db.select().from(personalForgeTokens).where(isPersonalToken(forge.id, userId)) : [];
  if (own) {
    return { forge, userId, login: own.login, encryptedToken: own.encryptedToken, tokenProblem: own.problem, outage };
  }
  const tokenProblem = outage ? null : forge.problem;
  return { forge, userId: null, login: forge.login, encryptedToken: forge.encryptedToken, tokenProblem, outage };
}

export const placeOf = ({ forge, userId }: ForgeAccess): TokenPlace => ({ forgeId: forge.id, url: forge.url, userId });

// Where each agent keeps its sign-in, and how a sandbox leads it to the account's one copy.
import { join } from 'node:path';
import type { Environment } from '@/common/environment';
import type { BuiltInKind } from '@/domain/agent';
import { ACCOUNT_FOLDER, SANDBOX_HOME } from '../sandbox/paths';
import type { SignInOrders } from './link-sign-in';

interface SignInFile {
  /** Under HOME. */
  folder: string;
  name: string;
  /** Text that the file holds only when someone is signed in. */
  proof: string;
}

export const signInFiles: Record<BuiltInKind, SignInFile> = {
  claude: { folder: '.claude', name: '.credentials.json', proof: '"claudeAiOauth"' },
  // Any field will do: they differ by method, and signing out deletes the file.
  codex: { folder: '.codex', name: 'auth.json', proof: '":' },
  gemini: { folder: '.gemini', name: 'oauth_creds.json', proof: '"refresh_token"' },
  opencode: { folder: '.local/share/opencode', name: 'auth.json', proof: '"type"' },
  qwen: { folder: '.qwen', name: 'settings.json', proof: '"selectedType"' },
};

/** A sandbox's /tmp is its own, and goes with it. */
const PRIVATE_HOME = '/tmp/agent-home';

export interface SignInPlan {
  env: Environment;
  orders?: SignInOrders;
  isReadOnly?: boolean;
}

/** `none` is for an agent that runs without an account. */
export function planSignIn(kind: BuiltInKind, use: 'signing_in' | 'account' | 'none'): SignInPlan {
  const { folder, name } = signInFiles[kind];
  const hasAccount = use !== 'none';
  const inHome = {
    path: join(SANDBOX_HOME, folder, name),
    target: hasAccount ? join(ACCOUNT_FOLDER, name) : null,
    // Signing in has a HOME of its own.
    isPrivate: use === 'signing_in',
  };
  switch (kind) {
    // It keeps its lock on refreshing in that folder too, so two chats never spend one refresh token.
    case 'claude':
      return { env: { CLAUDE_SECURESTORAGE_CONFIG_DIR: hasAccount ? ACCOUNT_FOLDER : PRIVATE_HOME } };
    // These write through a link.
    case 'codex':
    case 'opencode':
      return { env: {}, orders: inHome };
    // It renames a new file over the link, which must not happen in a HOME that terminals and other agents share.
    case 'gemini':
      return {
        env: { GEMINI_CLI_HOME: PRIVATE_HOME },
        orders: {
          ...inHome,
          path: join(PRIVATE_HOME, folder, name),
          isPrivate: true,
          standsFor: {
            folder: join(SANDBOX_HOME, folder),
            conversations: 'tmp',
            authType: hasAccount ? 'oauth-personal' : null,
          },
        },
      };
    // Its sign-in is a key among its settings. That is never refreshed, and a chat must not add settings for others.
    case 'qwen':
      if (use === 'signing_in') return { env: {}, orders: inHome };
      return { env: inHome.target ? { QWEN_CODE_SYSTEM_SETTINGS_PATH: inHome.target } : {}, isReadOnly: true };
  }
}

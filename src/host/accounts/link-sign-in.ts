// Runs in the bridge, inside the sandbox, so a link that it meets can lead nowhere else.
import { randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

export interface SignInOrders {
  /** Where the agent looks for its sign-in. */
  path: string;
  /** The account's file, or null without an account. */
  target: string | null;
  /** No other sandbox sees `path`, so a file that appears there is this agent's new sign-in. */
  isPrivate: boolean;
  /** The workspace's folder of this agent, all else of which appears beside `path`. */
  standsFor?: { folder: string; conversations: string; authType: string | null };
}

const SETTINGS = 'settings.json';

/** In one step, because another agent may be reading it. */
function replace(path: string, make: (draft: string) => void) {
  const draft = `${path}.${randomUUID()}`;
  make(draft);
  renameSync(draft, path);
}

const link = (path: string, target: string) => replace(path, (draft) => symlinkSync(target, draft));

function plainFileAt(path: string) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats : null;
}

function readSettings(path: string) {
  try {
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  } catch {
    throw new Error(`${path} must be plain JSON, without comments.`);
  }
}

function fillPrivateFolder(path: string, { folder, conversations, authType }: NonNullable<SignInOrders['standsFor']>) {
  mkdirSync(join(folder, conversations), { recursive: true });
  for (const name of readdirSync(folder)) {
    if (name !== basename(path)) symlinkSync(join(folder, name), join(dirname(path), name));
  }
  if (!authType) return;
  const settings = readSettings(join(folder, SETTINGS));
  const security = { ...settings.security, auth: { selectedType: authType } };
  replace(join(dirname(path), SETTINGS), (draft) => writeFileSync(draft, JSON.stringify({ ...settings, security })));
}

function moveToAccount(path: string, target: string) {
  const file = plainFileAt(path);
  if (!file) return;
  const text = readFileSync(path, 'utf8');
  try {
    JSON.parse(text);
  } catch {
    // It is still being written, and the rest will be noticed.
    return;
  }
  replace(target, (draft) => writeFileSync(draft, text, { mode: 0o600, flush: true }));
  if (plainFileAt(path)?.ino === file.ino) link(path, target);
}

/** Returns what to call before the sandbox ends, so that a sign-in from its last moment is kept too. */
export function linkSignIn({ path, target, isPrivate, standsFor }: SignInOrders) {
  mkdirSync(dirname(path), { recursive: true });
  if (standsFor) fillPrivateFolder(path, standsFor);
  if (target) link(path, target);
  // Someone else's, which must not serve this person.
  else if (plainFileAt(path)) rmSync(path, { force: true });
  if (!target || !isPrivate) return () => {};

  const keep = () => {
    try {
      moveToAccount(path, target);
    } catch (error) {
      console.error(`The agent’s new sign-in could not be saved: ${error}`);
    }
  };
  watch(dirname(path), keep);
  return keep;
}

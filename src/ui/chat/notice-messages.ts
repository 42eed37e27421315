import { addMessages } from '../shell/language';

/** Waits for a script, and for the part of the catalogue that it reads (copy/notices). */
export async function withNoticeMessages<Script>(script: Promise<Script>) {
  const [loaded] = await Promise.all([script, addMessages('loadNotices')]);
  return loaded;
}

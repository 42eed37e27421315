import { addMessages } from './language';

/** Waits for a script, and for the part of the catalogue that it reads (copy/extras). */
export async function withExtraMessages<Script>(script: Promise<Script>) {
  const [loaded] = await Promise.all([script, addMessages('loadExtras')]);
  return loaded;
}

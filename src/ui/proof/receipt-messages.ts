import { addMessages } from '../shell/language';

/** Waits for a script, and for the part of the catalogue that it reads (copy/receipt). */
export async function withReceiptMessages<Script>(script: Promise<Script>) {
  const [loaded] = await Promise.all([script, addMessages('loadExtras', 'loadReceipt')]);
  return loaded;
}

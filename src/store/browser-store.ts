import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** A store that survives a reload, and is the same in every tab. */
export function createBrowserStore<State>(name: string, empty: State) {
  const store = create<State>()(persist(() => empty, { name, merge: (stored) => (stored as State) ?? empty }));
  // Read, not set: a busy tab would write an old value back over what the other has typed since.
  globalThis.addEventListener?.('storage', ({ key }) => key === name && store.persist.rehydrate());
  return store;
}

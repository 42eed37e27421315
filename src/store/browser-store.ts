import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** A store that survives a reload, and is the same in every tab. */
export function createBrowserStore<State>(name: string, empty: State) {
  const store = create<State>()(persist(() => empty, { name, merge: (stored) => (stored as State) ?? empty }));
  // Reload from storage instead of setting the event's value, which would be written back over newer changes.
  globalThis.addEventListener?.('storage', ({ key }) => {
    if (key === name) void store.persist.rehydrate();
  });
  return store;
}

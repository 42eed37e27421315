import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

/** True when the page was opened by a link, a notification or a typed address, and false after a reload. */
const isFreshVisit = () =>
  performance.getEntriesByType('navigation').some((entry) => 'type' in entry && entry.type === 'navigate');

/** What one tab has on screen. It survives a reload, and no other tab sees it. */
export function createTabStore<Value>(name: string) {
  if (typeof window !== 'undefined' && isFreshVisit()) sessionStorage.removeItem(name);
  return create<Record<string, Value>>()(
    persist(() => ({}), { name, storage: createJSONStorage(() => sessionStorage) }),
  );
}

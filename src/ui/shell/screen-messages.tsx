'use client';

import { type ReactNode, Suspense } from 'react';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { addMessages } from './language';

const Children = ({ children }: { children: ReactNode }) => children;

const OnceLoaded = onDemand(async () => {
  await addMessages('loadScreens');
  return { default: Children };
});

/** Shows a screen once the second part of the catalogue (copy/screens) has arrived. */
export function WithScreenMessages({ children }: { children: ReactNode }) {
  return (
    <Suspense fallback={<Loading />}>
      <OnceLoaded>{children}</OnceLoaded>
    </Suspense>
  );
}

/** Waits for a script, and for that part of the catalogue. */
export async function withScreenMessages<Script>(script: Promise<Script>) {
  const [loaded] = await Promise.all([script, addMessages('loadScreens')]);
  return loaded;
}

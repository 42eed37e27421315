'use client';

import { type ReactNode, Suspense } from 'react';
import { Loading } from '../kit/feedback';
import { onDemand } from '../kit/on-demand';
import { withExtraMessages } from './extra-messages';
import { addMessages } from './language';

const Children = ({ children }: { children: ReactNode }) => children;

const OnceLoaded = onDemand(async () => {
  await addMessages('loadExtras', 'loadScreens');
  return { default: Children };
});

/** Shows a screen once the screens' part of the catalogue (copy/screens) has arrived. */
export function WithScreenMessages({ children }: { children: ReactNode }) {
  return (
    <Suspense fallback={<Loading />}>
      <OnceLoaded>{children}</OnceLoaded>
    </Suspense>
  );
}

const OnceExtrasLoaded = onDemand(() => withExtraMessages(Promise.resolve({ default: Children })));

/** For what needs only the small part of the catalogue that is in copy/extras, as the board does. */
export function WithExtraMessages({ children }: { children: ReactNode }) {
  return (
    <Suspense fallback={<Loading />}>
      <OnceExtrasLoaded>{children}</OnceExtrasLoaded>
    </Suspense>
  );
}

/** Waits for a script, and for the screens' part of the catalogue. */
export async function withScreenMessages<Script>(script: Promise<Script>) {
  const [loaded] = await Promise.all([script, addMessages('loadExtras', 'loadScreens')]);
  return loaded;
}

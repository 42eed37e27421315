'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { Link } from '../kit/link';
import { ScreenHeader } from '../kit/screen-header';
import { settingsTabs } from '../shell/destinations';
import { WithExtraMessages, WithScreenMessages } from '../shell/screen-messages';

export function SettingsScreen({ children }: { children: ReactNode }) {
  return (
    <WithExtraMessages>
      <Tabs>{children}</Tabs>
    </WithExtraMessages>
  );
}

function Tabs({ children }: { children: ReactNode }) {
  const t = useTranslations('settings');
  const pathname = usePathname();
  return (
    <>
      <ScreenHeader title={t('title')} />
      <nav aria-label={t('title')} className="flex min-h-11 shrink-0 items-center border-b px-1 md:gap-1 md:px-2">
        {settingsTabs.map(({ href, name }) => (
          <Link
            key={href}
            href={href}
            aria-current={href === pathname && 'page'}
            className="target flex min-h-7 items-center justify-center border-transparent px-0.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current=page]:text-ink max-md:flex-auto max-md:border-y-2 max-md:text-[13px] max-md:aria-[current=page]:border-b-accent md:rounded-md md:px-2.5 md:aria-[current=page]:bg-wash"
          >
            {t(`tabs.${name}`)}
          </Link>
        ))}
      </nav>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and for a viewer holds nothing else that takes the focus */}
      <div key={pathname} tabIndex={0} className="flex-1 overflow-y-auto -outline-offset-2">
        <div className="mx-auto flex max-w-3xl flex-col gap-8 p-4 md:p-8">
          <WithScreenMessages>{children}</WithScreenMessages>
        </div>
      </div>
    </>
  );
}

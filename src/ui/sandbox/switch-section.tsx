import { ChevronRight, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { Button } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import { QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { SettingsSection } from '../settings/settings-section';
import { useHasRole } from '../shell/me';
import { useSandboxSettings } from './use-sandbox-settings';
import { useSandboxStatus } from './use-sandbox-status';

const GAPS = ['send', 'history', 'resources', 'merged', 'owner'] as const;

export function SwitchSection() {
  const t = useTranslations('sandbox');
  const isOwner = useHasRole('owner');
  const status = useSandboxStatus();
  const { settings, save } = useSandboxSettings();
  const { problem, unconfined, hasOtherMachines } = status.data ?? {};
  const problemTitle = settings.isOn ? 'stopped' : 'unavailable';
  return (
    <SettingsSection title={t('title')} hint={t(isOwner ? 'hint' : 'hintReadOnly')}>
      <li className="px-4 py-3">
        <Checkbox
          label={t('switch')}
          hint={t('switchHint')}
          checked={settings.isOn}
          disabled={!isOwner || (Boolean(problem) && !hasOtherMachines && !settings.isOn)}
          onChange={(isOn) => save.run({ isOn })}
        />
      </li>
      {status.error && !status.data && (
        <li>
          <QueryFallback query={status} />
        </li>
      )}
      {problem && (
        <Warning title={t(hasOtherMachines ? 'onlyElsewhere' : problemTitle)}>
          <p>{t(`problem.${problem.cause}`)}</p>
          {problem.detail && <code className="text-muted">{problem.detail}</code>}
          {hasOtherMachines ? <p>{t('onlyElsewhereHint')}</p> : settings.isOn && <p>{t('stoppedHint')}</p>}
          <Button busy={status.isFetching} onClick={() => status.refetch()} className="mt-1">
            {t('checkAgain')}
          </Button>
        </Warning>
      )}
      {settings.isOn && unconfined && unconfined.total > 0 && (
        <Warning title={t('unconfined.title', { count: unconfined.total })}>
          <p>{t('unconfined.hint')}</p>
          <ul className="flex w-full flex-col items-start">
            {unconfined.tasks.map(({ id, title }) => (
              <li key={id} className="max-w-full">
                <Link
                  href={`/tasks/${id}`}
                  className="target flex min-h-6 items-center text-accent underline underline-offset-2"
                >
                  <span className="line-clamp-1">{title}</span>
                </Link>
              </li>
            ))}
          </ul>
          {unconfined.total > unconfined.tasks.length && (
            <p>{t('unconfined.more', { count: unconfined.total - unconfined.tasks.length })}</p>
          )}
        </Warning>
      )}
      {/* This setting still applies to sandboxed workspaces after the sandbox is switched off. */}
      {(settings.isOn || settings.worksWithoutAsking) && (
        <li className="px-4 py-3">
          <Checkbox
            label={t('withoutAsking')}
            hint={t('withoutAskingHint')}
            checked={settings.worksWithoutAsking}
            disabled={!isOwner}
            onChange={(worksWithoutAsking) => save.run({ worksWithoutAsking })}
          />
        </li>
      )}
      <li>
        <details className="group">
          <summary className="target flex list-none items-center gap-2.5 rounded-b-xl px-4 py-3 text-muted -outline-offset-2 hover:text-ink">
            <ChevronRight className="group-open:rotate-90" />
            {t('gaps.title')}
          </summary>
          <ul className="flex list-disc flex-col gap-1 pr-4 pb-3 pl-14 text-muted text-xs">
            {GAPS.map((gap) => (
              <li key={gap}>{t(`gaps.${gap}`)}</li>
            ))}
          </ul>
        </details>
      </li>
    </SettingsSection>
  );
}

function Warning({ title, children }: { title: string; children: ReactNode }) {
  return (
    <li className="flex gap-2.5 bg-warn-wash px-4 py-3">
      <span className="flex h-lh items-center text-warn">
        <TriangleAlert className="pointer-coarse:size-5" />
      </span>
      <div className="wrap-anywhere min-w-0 flex-1">
        <h3 className="font-medium">{title}</h3>
        <div className="mt-0.5 flex flex-col items-start gap-1 text-xs">{children}</div>
      </div>
    </li>
  );
}

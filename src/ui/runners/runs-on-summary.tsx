import { Container, Server } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { RunnerOverview, RunsOn } from '@/domain/runner';
import { PlacementWarning } from './placement-warning';
import { useContainerText } from './use-container-text';

/** For a repository's row. One that runs on the server shows nothing. */
export function RunsOnSummary({ runsOn, overview }: { runsOn: RunsOn; overview: RunnerOverview | null }) {
  const t = useTranslations('runsOn');
  const containerText = useContainerText();
  if (runsOn.kind === 'server') return null;
  const Icon = runsOn.kind === 'runner' ? Server : Container;
  const runnerText = (label: string) => (label ? t('labelled', { label }) : t('anyRunner'));
  return (
    <>
      <p className="flex gap-2 text-xs">
        <span className="flex h-lh items-center text-muted">
          <Icon className="size-3.5" />
        </span>
        <span className="wrap-anywhere">
          {t('summary', { place: runsOn.kind === 'runner' ? runnerText(runsOn.label) : containerText(runsOn) })}
        </span>
      </p>
      <PlacementWarning {...runsOn} overview={overview} />
    </>
  );
}

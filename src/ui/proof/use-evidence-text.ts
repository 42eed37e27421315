import { useTranslations } from 'use-intl';
import type { Evidence } from '@/domain/evidence';

/** An entry in words: what happened, and what was said about it. */
export function useEvidenceText(entry: Evidence): { headline: string; note?: string } {
  const t = useTranslations('evidence');
  const findings = useTranslations('findings');
  switch (entry.kind) {
    case 'check': {
      const { name, status, source, changedDuring, detail } = entry;
      const headline = t(source === 'claimed' ? 'claim' : 'result', { name, status });
      return { headline, note: changedDuring ? t('changedDuring') : detail };
    }
    case 'baseline':
    case 'merge_check':
      return {
        headline: t(entry.kind, { result: t('result', { name: entry.name, status: entry.status }) }),
        note: entry.detail,
      };
    case 'change':
      return {
        headline: t('change', { files: entry.change.files }),
        note: entry.change.commits.map(({ subject }) => subject).join('\n'),
      };
    case 'artifact':
      return {
        headline: t('artifact', { path: entry.path }),
        note: `${entry.description}\n${t('hash', { sha256: entry.sha256 })}`.trim(),
      };
    case 'section':
      return { headline: t(`section.${entry.status}`), note: `${entry.summary}\n${entry.blocker ?? ''}`.trim() };
    case 'finding':
      return { headline: findings(`cause.${entry.cause}`), note: entry.subject };
    case 'check_removed':
      return { headline: t('check_removed', { name: entry.name }) };
    case 'review':
      return { headline: t(`review.${entry.decision}`), note: entry.text };
    case 'sign_off':
      return { headline: t('sign_off') };
    default:
      return { headline: t(entry.kind), note: entry.text };
  }
}

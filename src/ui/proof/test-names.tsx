import clsx from 'clsx';
import { Check, Minus, Repeat2, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { NamedTests } from '@/domain/named-tests';
import type { NameList } from '@/domain/test-results';
import type { Verdict } from '@/domain/verdict';
import { type Look, StatusIcon } from '../kit/badge';

const SHOWN_NAMES = 8;

export const testLooks: Record<keyof NamedTests, Look> = {
  failed: { icon: X, tone: 'bad' },
  flaky: { icon: Repeat2, tone: 'warn' },
  proving: { icon: Check, tone: 'good' },
  fixed: { icon: Check, tone: 'good' },
  idle: { icon: Minus, tone: 'neutral' },
};

export function TestNames({ list: { names, count }, look }: { list: NameList; look: Look }) {
  const t = useTranslations('namedTests');
  const shown = [...new Set(names)].slice(0, SHOWN_NAMES);
  if (count === 0) return null;
  if (shown.length === 0) return <p className="text-muted text-xs">{t('hidden', { count })}</p>;
  return (
    <ul className="flex flex-col gap-0.5">
      {shown.map((name) => (
        <li key={name} className="wrap-anywhere flex gap-1.5">
          <StatusIcon {...look} className="mt-0.5 pointer-coarse:mt-1" /> {name}
        </li>
      ))}
      {count > shown.length && (
        <li className="pl-5.5 text-muted text-xs">{t('more', { count: count - shown.length })}</li>
      )}
    </ul>
  );
}

const verdictsOfAPass: Verdict[] = ['proven', 'verified', 'flaky', 'partly_checked', 'passed_since', 'earlier_checks'];

/** What passed is left out beside a failure or a finding, where it would read as praise. */
function groupsOf(verdict: Verdict): (keyof NamedTests)[] {
  if (verdict === 'checking' || verdict === 'working') return [];
  return verdictsOfAPass.includes(verdict) ? ['flaky', 'proving', 'fixed', 'idle'] : ['failed', 'flaky'];
}

/** The tests that a verdict rests on, by name. */
export function TestGroups({ verdict, tests, className }: { verdict: Verdict; tests: NamedTests; className?: string }) {
  const t = useTranslations('namedTests');
  const groups = groupsOf(verdict).filter((group) => tests[group].count > 0);
  if (groups.length === 0) return null;
  return (
    <div className={clsx('flex flex-col gap-2', className)}>
      {groups.map((group) => (
        <div key={group} className="flex flex-col gap-0.5">
          {/* The verdict has just said what these are. */}
          {group !== 'failed' && (group !== 'proving' || verdict !== 'proven') && (
            <p className="text-muted text-xs">{t(group, { count: tests[group].count })}</p>
          )}
          <TestNames list={tests[group]} look={testLooks[group]} />
        </div>
      ))}
    </div>
  );
}

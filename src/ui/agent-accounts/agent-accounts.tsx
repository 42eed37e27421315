import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleDashed, KeyRound, TriangleAlert } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { AccessSource, AgentAccess } from '@/domain/agent-account';
import { api } from '@/store/api';
import { Badge, type Look, StatusIcon } from '../kit/badge';
import { ListFallback, SettingsSection } from '../settings/settings-section';
import { AccountLine } from './account-line';

const looks: Record<AccessSource, Look> = {
  own_account: { icon: CircleCheck, tone: 'good' },
  project_account: { icon: CircleCheck, tone: 'good' },
  api_key: { icon: KeyRound, tone: 'good' },
  none: { icon: CircleDashed, tone: 'neutral' },
};

/** How each agent reaches its model from a sandbox, and the ways to sign in and out. */
export function AgentAccounts() {
  const t = useTranslations('agentAccounts');
  const agents = useQuery({ queryKey: ['agentAccounts'], queryFn: () => api.agents.accounts.query() });
  return (
    <SettingsSection title={t('title')} hint={t('hint')}>
      <li className="px-4 py-3">
        <Warning text={t('warning')} />
      </li>
      <ListFallback query={agents} empty={t('empty')} />
      {agents.data?.map((agent) => (
        <AccessRow key={agent.id} agent={agent} onChange={agents.refetch} />
      ))}
    </SettingsSection>
  );
}

function AccessRow({ agent, onChange }: { agent: AgentAccess; onChange(): Promise<unknown> }) {
  const t = useTranslations('agentAccounts');
  const { name, source, accounts, withheldKeys, exposedVariables } = agent;
  return (
    <li aria-label={name} className="flex flex-col gap-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
        <h3 className="wrap-anywhere font-medium">{name}</h3>
        <Badge {...looks[source]}>{t(`source.${source}`)}</Badge>
      </div>
      {withheldKeys.length > 0 && (
        <p className="wrap-anywhere text-muted text-xs">{t('withheld', { names: withheldKeys.join(', ') })}</p>
      )}
      {exposedVariables.length > 0 && <Warning text={t('exposed', { names: exposedVariables.join(', ') })} />}
      {!accounts && <p className="text-muted text-xs">{t('keysOnly')}</p>}
      {accounts && !accounts.isInstalled && <p className="text-muted text-xs">{t('notInstalled')}</p>}
      {accounts &&
        (['me', 'project'] as const)
          .filter((holder) => accounts.isInstalled || accounts[holder])
          .map((holder) => (
            <AccountLine
              key={holder}
              name={name}
              address={{ kind: accounts.kind, holder }}
              isSignedIn={accounts[holder]}
              onChange={onChange}
            />
          ))}
    </li>
  );
}

function Warning({ text }: { text: string }) {
  return (
    <p className="wrap-anywhere flex gap-2 text-xs">
      <StatusIcon icon={TriangleAlert} tone="warn" />
      {text}
    </p>
  );
}

import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { type NetworkPolicy, networkPolicies } from '@/domain/sandbox';
import { ActionSelect } from '../kit/action-select';
import { useHasRole } from '../shell/me';
import { useSandboxSettings } from './use-sandbox-settings';

export function NetworkPolicyRow() {
  const t = useTranslations('sandbox.network');
  const isOwner = useHasRole('owner');
  const { settings, save } = useSandboxSettings();
  return (
    <li className="flex gap-x-4 gap-y-2 px-4 py-3 max-md:flex-col md:items-center">
      <div className="min-w-0 flex-1">
        <p className="font-medium">{t('policy')}</p>
        <p className="text-muted text-xs">{t(`hints.${settings.network}`, { minutes: limits.hostAnswerMinutes })}</p>
      </div>
      <ActionSelect
        aria-label={t('policy')}
        value={settings.network}
        disabled={!isOwner}
        busy={save.busy}
        onChoose={(network) => save.run({ network: network as NetworkPolicy })}
      >
        {networkPolicies.map((policy) => (
          <option key={policy} value={policy}>
            {t(`policies.${policy}`)}
          </option>
        ))}
      </ActionSelect>
    </li>
  );
}

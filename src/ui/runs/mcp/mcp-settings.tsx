import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Copyable } from '../../kit/copyable';
import { QueryFallback } from '../../kit/feedback';
import { Field } from '../../kit/field';
import { Select } from '../../kit/select';
import { SettingsSection } from '../../settings/settings-section';
import { TokenList } from '../../settings/token-list';
import { useHasRole } from '../../shell/me';
import { type Client, clients, httpSettings, stdioSettings } from './client-settings';

type Transport = 'stdio' | 'http';

export function McpSettings() {
  const t = useTranslations('mcp');
  // Over stdio a client acts as the owner.
  const transports: Transport[] = useHasRole('owner') ? ['stdio', 'http'] : ['http'];
  const [client, setClient] = useState<Client>('claude');
  const [transport, setTransport] = useState(transports[0]);
  const overHttp = (token: string) => (
    <Copyable label={t(`place.${client}`)} text={httpSettings(client, `${location.origin}/mcp`, token)} />
  );
  return (
    <>
      <SettingsSection title={t('title')} hint={t('hint')}>
        <li className="flex flex-col gap-3 p-4">
          <div className="grid gap-4 md:grid-cols-2">
            <Field label={t('client')}>
              <Select value={client} onChange={(event) => setClient(event.target.value as Client)}>
                {clients.map((choice) => (
                  <option key={choice} value={choice}>
                    {t(`clients.${choice}`)}
                  </option>
                ))}
              </Select>
            </Field>
            <Field label={t('transport')}>
              <Select value={transport} onChange={(event) => setTransport(event.target.value as Transport)}>
                {transports.map((choice) => (
                  <option key={choice} value={choice}>
                    {t(`transports.${choice}`)}
                  </option>
                ))}
              </Select>
            </Field>
          </div>
          {transport === 'stdio' ? <OverStdio client={client} /> : overHttp('YOUR_TOKEN')}
          <p className="text-muted text-xs">{t(transport === 'stdio' ? 'stdioHint' : 'httpHint')}</p>
        </li>
      </SettingsSection>
      <TokenList service="personalTokens" example={overHttp} />
    </>
  );
}

function OverStdio({ client }: { client: Client }) {
  const t = useTranslations('mcp');
  const command = useQuery({ queryKey: ['mcp-command'], queryFn: () => api.project.mcpCommand.query() });
  if (!command.data) return <QueryFallback query={command} />;
  return <Copyable label={t(`place.${client}`)} text={stdioSettings(client, command.data)} />;
}

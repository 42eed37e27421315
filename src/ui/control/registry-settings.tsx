import { useQuery } from '@tanstack/react-query';
import { Pencil, Plus } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { lineOf } from '../proof/command-line';
import { ListFallback, SettingsRow, SettingsSection } from '../settings/settings-section';
import { CommandDialog, type RegisteredCommand, type RegisteredWorkspace, WorkspaceDialog } from './registry-dialogs';

type OpenDialog =
  { kind: 'workspace'; workspace?: RegisteredWorkspace } | { kind: 'command'; command?: RegisteredCommand };

/** The folders and commands that attempts may name. For owners. */
export function RegistrySettings() {
  const t = useTranslations('controlRegistry');
  const query = useQuery({
    queryKey: ['control', 'registered'],
    queryFn: () => api.control.registered.query(),
    gcTime: 0,
  });
  const [dialog, setDialog] = useState<OpenDialog | null>(null);
  const { workspaces, commands } = query.data ?? {};
  // Reload the list even if nothing was saved: a refusal may mean that somebody else has changed the entry.
  function close() {
    setDialog(null);
    void query.refetch();
  }
  return (
    <>
      <SettingsSection
        title={t('workspaces')}
        hint={t('workspacesHint')}
        action={
          <Button icon={Plus} onClick={() => setDialog({ kind: 'workspace' })}>
            {t('addWorkspace')}
          </Button>
        }
      >
        <ListFallback query={{ ...query, data: workspaces }} empty={t('noWorkspaces')} />
        {workspaces?.map((workspace) => (
          <SettingsRow key={workspace.id} label={workspace.id} hint={<code>{workspace.root}</code>}>
            <IconButton
              icon={Pencil}
              label={t('edit', { name: workspace.id })}
              onClick={() => setDialog({ kind: 'workspace', workspace })}
            />
          </SettingsRow>
        ))}
      </SettingsSection>
      <SettingsSection
        title={t('commands')}
        hint={t('commandsHint')}
        action={
          <Button icon={Plus} onClick={() => setDialog({ kind: 'command' })}>
            {t('addCommand')}
          </Button>
        }
      >
        <ListFallback query={{ ...query, data: commands }} empty={t('noCommands')} />
        {commands?.map((command) => (
          <SettingsRow key={command.id} label={command.name} hint={<code>{lineOf(command.argv)}</code>}>
            <IconButton
              icon={Pencil}
              label={t('edit', { name: command.name })}
              onClick={() => setDialog({ kind: 'command', command })}
            />
          </SettingsRow>
        ))}
      </SettingsSection>
      {dialog?.kind === 'workspace' && (
        <WorkspaceDialog workspace={dialog.workspace} others={workspaces ?? []} onClose={close} />
      )}
      {dialog?.kind === 'command' && <CommandDialog command={dialog.command} others={commands ?? []} onClose={close} />}
    </>
  );
}

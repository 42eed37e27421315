import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { api, keyed } from '@/store/api';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { refuseField } from '../kit/form-problems';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { argvOf, lineOf } from '../proof/command-line';

type Registered = Awaited<ReturnType<typeof api.control.registered.query>>;
export type RegisteredWorkspace = Registered['workspaces'][number];
export type RegisteredCommand = Registered['commands'][number];

interface DialogProps {
  others: { id: string }[];
  onClose(): void;
}

export function WorkspaceDialog({ workspace, ...dialog }: DialogProps & { workspace?: RegisteredWorkspace }) {
  const t = useTranslations('controlRegistry');
  return (
    <EntryDialog
      {...dialog}
      entry={workspace}
      title={workspace ? t('edit', { name: workspace.id }) : t('addWorkspace')}
      onSave={(workspaceId, expectedRevision, text) =>
        api.control.registerWorkspace.mutate(keyed({ workspaceId, expectedRevision, root: text('root') }))
      }
    >
      <Field label={t('root')} hint={t('rootHint')}>
        <Input name="root" required defaultValue={workspace?.root} {...verbatim} />
      </Field>
    </EntryDialog>
  );
}

export function CommandDialog({ command, ...dialog }: DialogProps & { command?: RegisteredCommand }) {
  const t = useTranslations('controlRegistry');
  const agentForm = useTranslations('agentForm');
  async function save(agentId: string, expectedRevision: number, text: FormText) {
    const argv = argvOf(text('command'));
    if (!argv) throw refuseField('argv', agentForm('unclosedQuote'));
    const displayName = text('name').trim() || agentId;
    const envNames = text('variables')
      .split(/[\s,]+/)
      .filter(Boolean);
    await api.control.registerAgent.mutate(keyed({ agentId, expectedRevision, displayName, argv, envNames }));
  }
  return (
    <EntryDialog
      {...dialog}
      entry={command}
      title={command ? t('edit', { name: command.name }) : t('addCommand')}
      onSave={save}
    >
      <Field label={t('name')} path="displayName">
        <Input name="name" maxLength={100} defaultValue={command?.name} />
      </Field>
      <Field label={t('command')} path="argv" hint={t('commandHint')}>
        <Input name="command" required defaultValue={command && lineOf(command.argv)} {...verbatim} />
      </Field>
      <Field label={agentForm('variables')} path="envNames" hint={agentForm('variablesHint')}>
        <Input name="variables" defaultValue={command?.envNames.join(' ')} {...verbatim} />
      </Field>
    </EntryDialog>
  );
}

interface EntryDialogProps extends DialogProps {
  title: string;
  /** Without it, a new one is registered. */
  entry?: { id: string; revision: number };
  onSave(id: string, expectedRevision: number, text: FormText): Promise<unknown>;
  children: ReactNode;
}

function EntryDialog({ title, entry, others, onSave, onClose, children }: EntryDialogProps) {
  const t = useTranslations('controlRegistry');
  const save = useAction(
    async (text: FormText) => {
      const id = entry?.id ?? text('id').trim();
      if (!entry && others.some((other) => other.id === id)) throw refuseField('id', t('idTaken', { id }));
      await onSave(id, entry?.revision ?? 0, text);
      toast.success(t('saved'));
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={title}
      description={entry && t('editHint')}
      submitLabel={t('save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      {!entry && (
        <Field label={t('id')} hint={t('idHint')}>
          <Input name="id" required maxLength={100} {...verbatim} />
        </Field>
      )}
      {children}
    </FormDialog>
  );
}

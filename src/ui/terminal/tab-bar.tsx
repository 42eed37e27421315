import { Ellipsis, Pencil, Plus, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { TerminalTab } from '@/domain/workspace';
import { api, keyed } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Menu } from '../kit/menu';
import { useAction } from '../kit/use-action';

interface TabBarProps {
  address: { taskId: string; repositoryId: string };
  tabs: TerminalTab[];
  current: TerminalTab;
  isReady: boolean;
  onChoose(id: string): void;
}

export function TabBar({ address, tabs, current, isReady, onChoose }: TabBarProps) {
  const t = useTranslations('terminalTabs');
  const nameOf = ({ name, number }: TerminalTab) => name ?? t('unnamed', { number });
  // A dialog keeps its terminal, even if a teammate closes that one and another comes on screen.
  const [renaming, setRenaming] = useState<TerminalTab | null>(null);
  const [closing, setClosing] = useState<TerminalTab | null>(null);
  const add = useAction(async () => onChoose((await api.terminal.add.mutate(keyed(address))).id));

  const actions = [
    { label: t('rename'), icon: Pencil, onSelect: () => setRenaming(current) },
    { label: t('close'), icon: X, danger: true, onSelect: () => setClosing(current) },
  ];
  return (
    <div className="flex shrink-0 items-start gap-0.5 border-b p-1.5 pointer-coarse:py-1">
      <nav aria-label={t('label')} className="flex min-w-0 flex-wrap gap-0.5">
        {tabs.map((tab) => (
          <Button
            key={tab.id}
            variant="ghost"
            aria-current={tab.id === current.id}
            onClick={() => onChoose(tab.id)}
            className="max-w-40 aria-[current=true]:bg-wash aria-[current=true]:text-ink"
          >
            <span className="truncate">{nameOf(tab)}</span>
          </Button>
        ))}
      </nav>
      <IconButton icon={Plus} label={t('add')} disabled={!isReady} busy={add.busy} onClick={() => add.run()} />
      <Menu
        trigger={<IconButton icon={Ellipsis} label={t('actions')} disabled={!isReady} className="ml-auto" />}
        groups={[{ items: actions }]}
      />
      {renaming && (
        <RenameDialog
          address={{ ...address, terminalId: renaming.id }}
          name={nameOf(renaming)}
          onClose={() => setRenaming(null)}
        />
      )}
      {closing && (
        <ConfirmDialog
          title={t('closeTitle', { name: nameOf(closing) })}
          description={t('closeHint')}
          submitLabel={t('closeAction')}
          onConfirm={() => api.terminal.close.mutate({ ...address, terminalId: closing.id })}
          onClose={() => setClosing(null)}
        />
      )}
    </div>
  );
}

interface RenameDialogProps {
  address: TabBarProps['address'] & { terminalId: string };
  name: string;
  onClose(): void;
}

function RenameDialog({ address, name, onClose }: RenameDialogProps) {
  const t = useTranslations('terminalTabs');
  const rename = useAction((typed: string) => api.terminal.rename.mutate({ ...address, name: typed }).then(onClose), {
    inline: true,
  });
  return (
    <FormDialog
      title={t('renameTitle')}
      submitLabel={t('renameAction')}
      action={rename}
      onSubmit={(text) => rename.run(text('name'))}
      onClose={onClose}
    >
      <Field label={t('name')}>
        <Input name="name" required maxLength={limits.terminalNameCharacters} defaultValue={name} />
      </Field>
    </FormDialog>
  );
}

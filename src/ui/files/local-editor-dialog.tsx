import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { useWorkspaceOf } from '@/store/runtime-store';
import { Copyable } from '../kit/copyable';
import { Field, type FormText, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Select } from '../kit/select';
import { useRunners } from '../runners/use-runners';
import { editorLink, type LocalEditor, localEditors, SSH_HOST } from './editor-links';

const EDITOR_KEY = 'taskproof.local-editor';
const HOST_KEY = 'taskproof.ssh-host';
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

const isEditor = (name: string | null): name is LocalEditor => name !== null && Object.hasOwn(localEditors, name);

export interface LocalEditorProps {
  task: Task;
  onClose(): void;
}

export default function LocalEditorDialog({ task, onClose }: LocalEditorProps) {
  const t = useTranslations('localEditor');
  const { paths, sandboxed, placement } = useWorkspaceOf(task);
  const [folder, setFolder] = useState(paths[0] ?? '');
  const runner = useRunners()?.runners.find(({ id }) => id === placement?.id);
  const serverHost = LOOPBACK.includes(location.hostname) ? '' : location.hostname;
  const usualHost = placement ? (runner?.machine?.hostname ?? '') : serverHost;
  const hostKey = placement ? `${HOST_KEY}.${placement.id}` : HOST_KEY;
  const [typedHost, setTypedHost] = useState(() => localStorage.getItem(hostKey));
  const hostHint =
    placement?.kind === 'runner' ? t('runnerHostHint', { name: runner?.name ?? placement.name }) : t('hostHint');

  function open(text: FormText) {
    const editor = text('editor');
    if (!isEditor(editor)) return;
    localStorage.setItem(EDITOR_KEY, editor);
    localStorage.setItem(hostKey, text('host'));
    // The dialog stays, since a browser does not tell whether the editor is installed.
    location.assign(editorLink(editor, folder, text('host')));
  }

  if (placement?.kind === 'container')
    return (
      <FormDialog
        onlyTells
        title={t('title')}
        description={t('inContainer')}
        submitLabel={t('done')}
        action={{ busy: false, error: null }}
        onSubmit={onClose}
        onClose={onClose}
      />
    );
  return (
    <FormDialog
      title={t('title')}
      description={t('hint')}
      submitLabel={t('open')}
      closeLabel={t('done')}
      action={{ busy: false, error: null }}
      onSubmit={open}
      onClose={onClose}
    >
      {sandboxed && <p className="rounded-md bg-warn-wash px-3 py-2">{t('sandboxed')}</p>}
      <Field label={t('editor')}>
        <Select name="editor" defaultValue={localStorage.getItem(EDITOR_KEY) ?? undefined}>
          {Object.entries(localEditors).map(([editor, name]) => (
            <option key={editor} value={editor}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t('host')} hint={hostHint}>
        <Input
          name="host"
          pattern={SSH_HOST}
          title={hostHint}
          autoCapitalize="none"
          value={typedHost ?? usualHost}
          onChange={(event) => setTypedHost(event.target.value)}
        />
      </Field>
      {paths.length > 1 && (
        <Field label={t('repository')}>
          <Select value={folder} onChange={(event) => setFolder(event.target.value)}>
            {paths.map((path) => (
              <option key={path} value={path}>
                {path.slice(path.lastIndexOf('/') + 1)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <Copyable label={t(placement ? 'runnerFolder' : 'folder')} text={folder} />
    </FormDialog>
  );
}

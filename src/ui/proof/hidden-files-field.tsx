import { FileLock2, Paperclip, ShieldOff, X } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useId, useRef } from 'react';
import { useTranslations } from 'use-intl';
import type { HiddenFile } from '@/domain/check';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { Input } from '../kit/field';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { taskIdIn } from '../shell/me';

/** One without `content` is stored already. The server keeps it by its path, so that cannot be edited. */
export interface ChosenFile extends HiddenFile {
  /** What it was called when it was chosen. */
  name: string;
  key: number;
}

export const storedFiles = (files: HiddenFile[] = []) =>
  files.map(({ path }, key): ChosenFile => ({ path, name: path, key }));

async function base64Of(file: File) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

/** On a task's page its workspace counts, which may be older than the project's setting. */
function useIsSandboxed() {
  const taskId = taskIdIn(usePathname());
  return useRuntime(({ project }) => {
    const workspace = taskId ? project.tasks[taskId]?.workspace : undefined;
    return workspace && workspace.status !== 'none' ? workspace.sandboxed : project.sandbox.settings.isOn;
  });
}

interface HiddenFilesFieldProps {
  files: ChosenFile[];
  required: boolean;
  onChange(files: ChosenFile[]): void;
}

export function HiddenFilesField({ files, required, onChange }: HiddenFilesFieldProps) {
  const t = useTranslations('hiddenTests');
  const id = useId();
  const picker = useRef<HTMLInputElement>(null);
  const isSandboxed = useIsSandboxed();

  async function read(file: File, index: number): Promise<ChosenFile> {
    const { name, size } = file;
    if (size > limits.hiddenFileBytes) {
      throw new AppError('validation', t('tooLarge', { name, kilobytes: limits.hiddenFileBytes / 1024 }));
    }
    const content = await base64Of(file).catch(() => {
      throw new AppError('validation', t('unreadable', { name }));
    });
    return { name, path: name, content, key: (files.at(-1)?.key ?? 0) + 1 + index };
  }

  const add = useAction(
    async (picked: File[]) => {
      if (files.length + picked.length > limits.hiddenFiles) {
        throw new AppError('validation', t('tooMany', { count: limits.hiddenFiles }));
      }
      onChange([...files, ...(await Promise.all(picked.map(read)))]);
    },
    { inline: true },
  );
  const move = (file: ChosenFile, path: string) =>
    onChange(files.map((other) => (other === file ? { ...file, path } : other)));

  return (
    <fieldset aria-describedby={id} className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{t(required ? 'title' : 'optionalTitle')}</legend>
      {files.map((file) => (
        <div key={file.key} className="flex items-center gap-2">
          <FileLock2 className="text-muted" />
          {file.content === undefined ? (
            <code className="wrap-anywhere flex-1">{file.path}</code>
          ) : (
            <Input
              required
              aria-label={t('path', { name: file.name })}
              value={file.path}
              onChange={(event) => move(file, event.target.value)}
              {...verbatim}
            />
          )}
          <IconButton
            icon={X}
            label={t('remove', { name: file.name })}
            onClick={() => onChange(files.filter((other) => other !== file))}
          />
        </div>
      ))}
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={(event) => {
          void add.run([...(event.target.files ?? [])]);
          // Otherwise choosing the same file again would be no change.
          event.target.value = '';
        }}
      />
      <Button icon={Paperclip} busy={add.busy} onClick={() => picker.current?.click()} className="self-start">
        {t('pick')}
      </Button>
      <p id={id} className="text-muted text-xs">
        {t('hint')}
      </p>
      {!isSandboxed && (required || files.length > 0) && (
        <p role="note" className="flex gap-2 rounded-md bg-warn-wash px-3 py-2 text-xs">
          <ShieldOff className="text-warn" />
          {t('notSecret')}
        </p>
      )}
      <ErrorNote error={add.error} />
    </fieldset>
  );
}

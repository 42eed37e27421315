import { useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import type { Attachment } from '@/domain/message';
import { callRoute } from '@/store/api';
import { editDraft, readDraft } from '@/store/drafts';
import { composerFields } from './composer-draft';

export type Uploads = ReturnType<typeof useUploads>;

/** Files are stored as they are attached, so a draft holds only their ids and survives a reload. */
export function useUploads(draft: string) {
  const t = useTranslations('composer');
  const [pending, setPending] = useState(0);
  const [errors, setErrors] = useState<unknown[]>([]);
  const latest = useRef(Promise.resolve(true));
  const failures = useRef(0);

  async function store(file: File, isPaste: boolean) {
    const { name, size } = file;
    if (readDraft(draft, composerFields).fields.attachments.length >= limits.attachmentsPerMessage)
      throw new AppError('validation', t('tooMany', { name, limit: limits.attachmentsPerMessage }));
    if (size > limits.attachmentBytes)
      throw new AppError('validation', t('tooLarge', { name, limit: megabytes(limits.attachmentBytes) }));
    const content = await file.arrayBuffer().catch(() => {
      throw new AppError('validation', t('unreadable', { name }));
    });
    const stored = await callRoute<Attachment>(`/files?${new URLSearchParams({ name })}`, new Blob([content]));
    editDraft(draft, composerFields, ({ attachments }) => ({ attachments: [...attachments, { ...stored, isPaste }] }));
  }

  /** One at a time, so that they keep their order. Resolves with whether the file was stored. */
  function add(file: File, { isPaste = false } = {}) {
    setErrors([]);
    setPending((count) => count + 1);
    latest.current = latest.current.then(async () => {
      try {
        await store(file, isPaste);
        return true;
      } catch (error) {
        failures.current += 1;
        setErrors((earlier) => [...earlier, error]);
        return false;
      } finally {
        setPending((count) => count - 1);
      }
    });
    return latest.current;
  }

  /** Waits for the files that are on their way. False if one failed, so that nothing is sent without it unawares. */
  async function finish() {
    const before = failures.current;
    await latest.current;
    if (failures.current > before) return false;
    setErrors([]);
    return true;
  }

  return { add, finish, pending, errors };
}

import { ImagePlus, X } from 'lucide-react';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { type Attachment, imageTypes } from '@/domain/message';
import { callRoute } from '@/store/api';
import { inProject } from '@/store/open-project';
import { IconButton } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useChatAddress } from './chat-context';

/** Images are stored as they are attached, so a draft holds only their ids and survives a reload. */
export function useUpload(onStored: (image: Attachment) => void) {
  const t = useTranslations('composer');
  const address = useChatAddress();
  return useAction(async (files: File[]) => {
    for (const file of files) {
      const { name, size } = file;
      if (size > limits.attachmentBytes)
        throw new AppError('validation', t('tooLarge', { name, limit: megabytes(limits.attachmentBytes) }));
      onStored(await callRoute(`/files?${new URLSearchParams({ ...address, name })}`, file));
    }
  });
}

export function AttachButton({ upload }: { upload: ReturnType<typeof useUpload> }) {
  const t = useTranslations('composer');
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={ImagePlus} label={t('attach')} busy={upload.busy} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        type="file"
        hidden
        multiple
        accept={imageTypes.join(',')}
        onChange={({ target }) => {
          void upload.run([...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}

export function Thumbnail({ image, className }: { image: Attachment; className: string }) {
  // biome-ignore lint/performance/noImgElement: exported pages have no image optimiser
  return <img src={inProject(`/files/${image.id}`)} alt={image.name} className={className} />;
}

export function AttachmentTray({ attachments, onRemove }: { attachments: Attachment[]; onRemove(id: string): void }) {
  const t = useTranslations('composer');
  if (attachments.length === 0) return null;
  return (
    <ul className="flex flex-wrap gap-2 px-2.5 pt-2.5">
      {attachments.map((image) => (
        <li key={image.id} className="flex items-center rounded-lg border p-1">
          <Thumbnail image={image} className="size-10 rounded object-cover" />
          <IconButton icon={X} label={t('detach', { name: image.name })} onClick={() => onRemove(image.id)} />
        </li>
      ))}
    </ul>
  );
}

import clsx from 'clsx';
import { File, FileText } from 'lucide-react';
import { type Attachment, imageTypes } from '@/domain/message';
import { inProject } from '@/store/open-project';

/** Release 0.1.0 took only images, and stored no type with a message. */
const isImage = ({ mediaType }: Attachment) => mediaType === undefined || imageTypes.includes(mediaType);

export const addressOf = ({ id }: Attachment) => inProject(`/files/${id}`);

function sizeText(bytes: number) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} kB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

function Picture({ image, className }: { image: Attachment; className: string }) {
  // biome-ignore lint/performance/noImgElement: exported pages have no image optimiser
  return <img src={addressOf(image)} alt={image.name} className={className} />;
}

/** A file's picture or icon, with its name and size. It opens the file, or downloads it. */
export function AttachmentLink({ file }: { file: Attachment }) {
  const Icon = file.mediaType === 'application/octet-stream' ? File : FileText;
  return (
    <a
      href={addressOf(file)}
      target="_blank"
      rel="noreferrer"
      title={file.name}
      className="target flex min-w-0 items-center gap-2 rounded-lg p-1 pr-2 text-xs"
    >
      {isImage(file) ? (
        <Picture image={file} className="size-8 shrink-0 rounded object-cover" />
      ) : (
        <Icon className="box-content rounded bg-wash p-2 text-muted" />
      )}
      <span className="min-w-0 max-w-44">
        <span className="block truncate font-medium">{file.name}</span>
        {file.bytes !== undefined && <span className="block text-muted">{sizeText(file.bytes)}</span>}
      </span>
    </a>
  );
}

/** The files of a message that was sent. */
export function MessageAttachments({
  attachments,
  className = 'justify-end',
}: {
  attachments: Attachment[];
  className?: string;
}) {
  if (attachments.length === 0) return null;
  return (
    <ul className={clsx('flex max-w-full flex-wrap items-end gap-1.5', className)}>
      {attachments.map((file) => (
        <li key={file.id} className="min-w-0 rounded-lg border bg-raised">
          {isImage(file) ? (
            <a href={addressOf(file)} target="_blank" rel="noreferrer">
              <Picture image={file} className="h-32 rounded-lg object-contain" />
            </a>
          ) : (
            <AttachmentLink file={file} />
          )}
        </li>
      ))}
    </ul>
  );
}

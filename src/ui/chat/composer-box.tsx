import clsx from 'clsx';
import { ClipboardList, Paperclip } from 'lucide-react';
import { type ClipboardEvent, type ComponentProps, type ReactNode, Suspense, useRef } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { editDraft, readDraft, useDraftPart } from '@/store/drafts';
import { Button, IconButton } from '../kit/button';
import { smallOnDemand } from '../kit/on-demand';
import { useErrorText } from '../kit/use-error-text';
import { composerFields, noText } from './composer-draft';
import { ComposerText } from './composer-text';
import { useFileDrop } from './use-file-drop';
import type { Uploads } from './use-uploads';

const AttachmentTray = smallOnDemand(() => import('./attachment-tray'));

interface ComposerBoxProps extends ComponentProps<typeof ComposerText> {
  uploads: Uploads;
  /** How "Plan first" stands until the person sets it. */
  isPlanning?: boolean;
  /** The rest of the toolbar. */
  children: ReactNode;
}

/** The one composer. It edits a draft, and leaves sending that to the chat or the form around it. */
export function ComposerBox({ uploads, isPlanning = false, children, ...text }: ComposerBoxProps) {
  const t = useTranslations('composer');
  const errorText = useErrorText();
  const { draft, field } = text.place;
  const box = useRef<HTMLDivElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const attachments = useDraftPart(draft, composerFields, (fields) => fields.attachments);
  const planFirst = useDraftPart(draft, composerFields, (fields) => fields.planFirst) ?? isPlanning;

  function attach(files: Iterable<File>) {
    for (const file of files) void uploads.add(file);
  }
  const isDropping = useFileDrop(box, attach);

  const append = (more: string) =>
    editDraft(draft, noText, (fields) => ({ [field]: [fields[field], more].filter(Boolean).join('\n') }));

  async function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    const pasted = event.clipboardData.getData('text/plain');
    // Office programs add a picture of the text that was copied.
    const isFiles = files.length > 0 && !(pasted && types.includes('text/html'));
    // Pasted into an empty form, it is the description itself.
    const isDescription = text.isInForm && !readDraft(draft, noText).fields[field];
    const longest = isDescription ? limits.promptCharacters : limits.longPasteCharacters;
    if (!isFiles && pasted.length < longest) return;
    event.preventDefault();
    if (isFiles) return attach(files);
    const isStored = await uploads.add(new File([pasted], t('pasteName')), { isPaste: true });
    if (!isStored) append(pasted);
  }

  return (
    <div
      ref={box}
      className={clsx(
        'relative border has-[textarea:focus]:border-accent has-[textarea[aria-invalid]]:border-bad',
        text.isInForm ? 'rounded-lg bg-surface' : 'rounded-xl bg-raised shadow-card',
        isDropping ? 'border-accent border-dashed' : 'border-edge',
      )}
    >
      <ComposerText
        {...text}
        placeholder={planFirst && !text.isInForm ? t('placeholderPlanning') : text.placeholder}
        onPaste={onPaste}
        className={clsx(
          'field-sizing-content block max-h-[30dvh] w-full resize-none px-3 pt-2.5 pointer-coarse:text-base outline-none',
          text.isInForm ? 'min-h-28' : 'min-h-11',
        )}
      />
      <Suspense>
        {attachments.length > 0 && <AttachmentTray draft={draft} attachments={attachments} onPutBack={append} />}
      </Suspense>
      {uploads.errors.length > 0 && (
        <p role="alert" className="wrap-anywhere max-h-20 overflow-y-auto px-3 pt-1.5 text-bad text-xs">
          {[...new Set(uploads.errors.map(errorText))].join(' ')}
        </p>
      )}
      <div className={clsx('flex items-center gap-0.5 p-1.5 pointer-coarse:pt-0', text.isInForm && 'flex-wrap')}>
        <IconButton
          icon={Paperclip}
          label={t('attach')}
          busy={uploads.pending > 0}
          onClick={() => picker.current?.click()}
        />
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          onChange={({ target }) => {
            attach(target.files ?? []);
            target.value = '';
          }}
        />
        <Button
          variant="ghost"
          icon={ClipboardList}
          title={t('planFirstHint')}
          aria-pressed={planFirst}
          onClick={() => editDraft(draft, composerFields, { planFirst: !planFirst })}
          className="px-2! font-normal text-xs aria-pressed:bg-accent-wash aria-pressed:text-accent"
        >
          <span className={clsx(!text.isInForm && 'max-md:sr-only')}>{t('planFirst')}</span>
        </Button>
        {children}
      </div>
      {isDropping && (
        <p className="pointer-events-none absolute inset-0 grid place-items-center rounded-[inherit] bg-raised font-medium text-accent">
          {t('drop')}
        </p>
      )}
    </div>
  );
}

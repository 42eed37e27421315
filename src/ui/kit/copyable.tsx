import { Copy } from 'lucide-react';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import { IconButton } from './button';
import { toast } from './toast';

export function Copyable({ label, text }: { label: string; text: string }) {
  const t = useTranslations('copyable');
  const shown = useRef<HTMLPreElement>(null);
  // By selection, because the clipboard API is absent over plain HTTP.
  function copy() {
    if (shown.current) getSelection()?.selectAllChildren(shown.current);
    if (document.execCommand('copy')) toast.success(t('copied'));
    else toast.error(t('byHand'));
  }
  return (
    <figure aria-label={label}>
      <figcaption className="mb-1 text-muted text-xs">{label}</figcaption>
      <div className="flex items-start rounded-lg border bg-surface">
        <pre ref={shown} className="wrap-anywhere flex-1 self-center whitespace-pre-wrap py-1.5 pl-3 text-xs/5">
          {text}
        </pre>
        <IconButton icon={Copy} label={t('copy', { label })} onClick={copy} />
      </div>
    </figure>
  );
}

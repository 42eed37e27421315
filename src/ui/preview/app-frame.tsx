import { X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { PREVIEW_LOCATION_MESSAGE } from '@/domain/preview';
import { IconButton } from '../kit/button';

const SILENCE_MS = 15_000;
const LONGEST_PATH = 4096;

/** All but leading the whole tab elsewhere. "Same origin" is the preview's own. */
const PERMISSIONS = 'allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads';

interface AppFrameProps {
  url: string;
  /** In pixels. One that is wider than the panel is scaled down. */
  width: number | undefined;
  onMove(path: string): void;
}

export function AppFrame({ url, width, onMove }: AppFrameProps) {
  const t = useTranslations('preview');
  const frame = useRef<HTMLIFrameElement>(null);
  const stage = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [isSilent, setIsSilent] = useState(false);
  const move = useEffectEvent(onMove);

  useEffect(() => {
    const resizes = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    if (stage.current) resizes.observe(stage.current);
    return () => resizes.disconnect();
  }, []);

  // A frame does not say that it failed to load, so a page that never reports is the only sign of that.
  useEffect(() => {
    const silence = setTimeout(() => setIsSilent(true), SILENCE_MS);
    function onMessage({ source, data }: MessageEvent) {
      if (source !== frame.current?.contentWindow || data?.type !== PREVIEW_LOCATION_MESSAGE) return;
      clearTimeout(silence);
      setIsSilent(false);
      if (typeof data.path === 'string' && data.path.startsWith('/')) move(data.path.slice(0, LONGEST_PATH));
    }
    window.addEventListener('message', onMessage);
    return () => {
      clearTimeout(silence);
      window.removeEventListener('message', onMessage);
    };
  }, []);

  const scale = width && room > 0 ? Math.min(1, room / width) : 1;
  return (
    <>
      {isSilent && (
        <div role="status" className="flex shrink-0 items-center gap-2 border-b bg-wash py-1 pr-1.5 pl-3">
          <p className="wrap-anywhere flex-1 text-muted text-xs">{t('silent', { host: new URL(url).host })}</p>
          <IconButton icon={X} label={t('dismiss')} onClick={() => setIsSilent(false)} />
        </div>
      )}
      <div ref={stage} className="relative min-h-0 flex-1 overflow-clip bg-canvas">
        <iframe
          ref={frame}
          title={t('frame')}
          src={url}
          sandbox={PERMISSIONS}
          style={{ width: width ?? '100%', height: `${100 / scale}%`, transform: `translateX(-50%) scale(${scale})` }}
          className="scheme-light absolute top-0 left-1/2 max-w-none origin-top bg-white ring ring-line"
        />
      </div>
    </>
  );
}

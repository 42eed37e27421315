import { CircleAlert, Unplug, X } from 'lucide-react';
import { type ComponentType, type ReactNode, Suspense, use, useEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { useTranslations } from 'use-intl';
import { Button, IconButton } from './button';
import { EmptyState } from './feedback';

type Load<Props> = () => Promise<{ default: ComponentType<Props> }>;

/** Like React's `lazy`, but a script that does not arrive fails in its own place, and can be asked for again. */
export function onDemand<Props extends object>(
  load: Load<Props>,
  failed: (props: Props, retry: () => void) => ReactNode = (_props, retry) => <FailedPanel retry={retry} />,
) {
  let loading: Promise<{ default: ComponentType<Props> | null }> | undefined;
  function forget() {
    loading = undefined;
  }
  // biome-ignore lint/correctness/noComponentHookFactories: called once for each script, at the top of a module
  return function OnDemand(props: Props) {
    const [retries, setRetries] = useState(0);
    loading ??= load().catch(() => ({ default: null }));
    const View = use(loading).default;
    useEffect(() => (View ? undefined : forget), [View]);
    if (View) return <View {...props} />;
    return failed(props, () => {
      forget();
      setRetries(retries + 1);
    });
  };
}

export const dialogOnDemand = <Props extends { onClose(): void }>(load: Load<Props>) =>
  onDemand(load, ({ onClose }, retry) => <FailedPopup retry={retry} onClose={onClose} />);

/** For something that has room only for a Retry button if its script does not arrive. */
export const smallOnDemand = <Props extends object>(load: Load<Props>) =>
  onDemand(load, (_props, retry) => <RetryButton retry={retry} />);

/** For a part of a screen that is seldom there. Until it arrives it has a pixel of height, which a virtual list needs. */
export function partOnDemand<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const View = smallOnDemand<Props>(async () => ({ default: await load() }));
  // biome-ignore lint/correctness/noComponentHookFactories: as above
  return function PartOnDemand(props: Props) {
    return (
      <Suspense fallback={<div className="h-px" />}>
        <View {...props} />
      </Suspense>
    );
  };
}

export function RetryButton({ retry }: { retry(): void }) {
  return <Button onClick={retry}>{useTranslations('common')('retry')}</Button>;
}

function FailedPanel({ retry }: { retry(): void }) {
  const t = useTranslations('common');
  return (
    <EmptyState icon={Unplug} title={t('loadFailed')} hint={t('scriptMissing')}>
      <RetryButton retry={retry} />
    </EmptyState>
  );
}

/** In place of a dialog or a menu. */
export function FailedPopup({ retry, onClose }: { retry(): void; onClose(): void }) {
  const t = useTranslations('common');
  return createPortal(
    <div
      role="alert"
      className="fixed inset-x-4 top-[30dvh] z-40 mx-auto flex max-w-sm gap-2.5 rounded-xl border border-edge bg-raised p-4 pr-2 shadow-float"
    >
      <CircleAlert className="mt-0.5 text-bad" />
      <div className="flex-1">
        <p className="font-medium">{t('loadFailed')}</p>
        <p className="mb-3 text-muted">{t('scriptMissing')}</p>
        <Button autoFocus onClick={retry}>
          {t('retry')}
        </Button>
      </div>
      <IconButton icon={X} label={t('close')} onClick={onClose} className="-mt-2 self-start" />
    </div>,
    document.body,
  );
}

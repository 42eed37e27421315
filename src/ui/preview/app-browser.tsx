import { useQuery } from '@tanstack/react-query';
import { Ellipsis, ExternalLink, Monitor, RotateCw, ScrollText, Smartphone } from 'lucide-react';
import { useId, useState } from 'react';
import { useTranslations } from 'use-intl';
import { createTabStore } from '@/store/tab-store';
import { IconButton } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Input } from '../kit/field';
import { LogView } from '../kit/log-view';
import { Menu, type MenuItem } from '../kit/menu';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useIsPhone } from '../kit/use-media';
import { verbatim } from '../kit/verbatim';
import { AppFrame } from './app-frame';
import { pathFromTyped } from './typed-path';
import { type PreviewAddress, requestTicket } from './use-preview';

const WIDTHS = [
  { name: 'phone', icon: Smartphone, pixels: 390 },
  { name: 'desktop', icon: Monitor, pixels: 1280 },
] as const;

/** Without a width, the app fills the panel. */
interface View {
  path?: string;
  width?: number;
}

/** By task and repository, so that a look at another panel, or a restart, comes back to the same page. */
const useViews = createTabStore<View>('taskproof.previews');

interface AppBrowserProps {
  address: PreviewAddress;
  log: string;
  actions: MenuItem[];
}

/** The running app, under its address bar. */
export function AppBrowser({ address, log, actions }: AppBrowserProps) {
  const t = useTranslations('preview');
  const isPhone = useIsPhone();
  const viewKey = `${address.taskId} ${address.repositoryId}`;
  const { path = '/', width } = useViews((views) => views[viewKey]) ?? {};
  const changeView = (change: View) => useViews.setState((views) => ({ [viewKey]: { ...views[viewKey], ...change } }));
  const [typed, setTyped] = useState<string | null>(null);
  const [showsLog, setShowsLog] = useState(false);

  // Each load of the frame takes a new ticket, and none is ever taken from the cache.
  const [visit, setVisit] = useState({ number: 0, path });
  const ticket = useQuery({
    queryKey: ['preview-ticket', useId(), visit],
    queryFn: () => requestTicket(address, visit.path),
    staleTime: 'static',
    gcTime: 0,
  });
  function go(to: string) {
    setTyped(null);
    changeView({ path: to });
    setVisit({ number: visit.number + 1, path: to });
  }

  const openInTab = useAction(async () => {
    // Opened before the ticket arrives, since a browser allows that only during the tap.
    const tab = window.open();
    if (!tab) return toast.error(t('tabBlocked'));
    tab.opener = null;
    try {
      tab.location.replace(await requestTicket(address, path));
    } catch (error) {
      tab.close();
      throw error;
    }
  });

  const logItem = {
    label: t(showsLog ? 'hideLog' : 'showLog'),
    icon: ScrollText,
    onSelect: () => setShowsLog(!showsLog),
  };
  return (
    <>
      <div className="flex min-h-11 shrink-0 items-center gap-0.5 border-b px-1.5 pointer-coarse:py-1">
        <IconButton icon={RotateCw} label={t('reload')} onClick={() => go(path)} />
        <form
          className="mx-1 min-w-0 flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            go(pathFromTyped(typed ?? path));
          }}
        >
          <Input
            aria-label={t('address')}
            inputMode="url"
            enterKeyHint="go"
            value={typed ?? path}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={() => setTyped(null)}
            {...verbatim}
          />
        </form>
        {WIDTHS.filter(({ name }) => !(isPhone && name === 'phone')).map(({ name, icon, pixels }) => (
          <IconButton
            key={name}
            icon={icon}
            label={t(`width.${name}`)}
            aria-pressed={width === pixels}
            onClick={() => changeView({ width: width === pixels ? undefined : pixels })}
            className="aria-pressed:bg-accent-wash aria-pressed:text-accent"
          />
        ))}
        <IconButton icon={ExternalLink} label={t('openInTab')} busy={openInTab.busy} onClick={() => openInTab.run()} />
        <Menu
          trigger={<IconButton icon={Ellipsis} label={t('actions')} />}
          groups={[{ items: [logItem] }, { items: actions }]}
        />
      </div>
      {ticket.data ? (
        <AppFrame key={ticket.data} url={ticket.data} width={width} onMove={(to) => changeView({ path: to })} />
      ) : (
        <QueryFallback query={ticket} />
      )}
      {showsLog && (
        <div className="shrink-0 border-t p-2">
          <LogView label={t('log')} text={log} />
        </div>
      )}
    </>
  );
}

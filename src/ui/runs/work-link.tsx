import type { ComponentProps } from 'react';
import { Link } from '../kit/link';
import { type PanelName, showPanel } from '../task/shown-panel';
import { chatHref, workHref } from './links';

type WorkLinkProps = Omit<ComponentProps<'a'>, 'href'> & { workTaskId: string } & (
    | { sessionId: string; panel?: undefined }
    | { panel: PanelName; sessionId?: undefined }
  );

/** Leads to one of a run's chats, or to a panel of its work. */
export function WorkLink({ workTaskId, sessionId, panel = 'chat', ...props }: WorkLinkProps) {
  return (
    <Link
      {...props}
      href={sessionId ? chatHref(workTaskId, sessionId) : workHref(workTaskId)}
      onClick={() => showPanel(workTaskId, panel)}
    />
  );
}

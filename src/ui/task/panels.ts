import { AppWindow, FileDiff, FolderTree, Info, ShieldCheck, SquareTerminal } from 'lucide-react';
import { onDemand } from '../kit/on-demand';
import { withReceiptMessages } from '../proof/receipt-messages';
import { withScreenMessages } from '../shell/screen-messages';

/** What stands beside the chat on a desktop, and next to it in the bottom bar on a phone. `key` is its shortcut. */
export const panels = [
  { name: 'changes', key: '1', icon: FileDiff, Panel: onDemand(() => import('../changes/changes-panel')) },
  {
    name: 'preview',
    key: '6',
    icon: AppWindow,
    Panel: onDemand(() => withScreenMessages(import('../preview/preview-panel'))),
  },
  {
    name: 'files',
    key: '2',
    icon: FolderTree,
    Panel: onDemand(() => withScreenMessages(import('../files/files-panel'))),
  },
  {
    name: 'terminal',
    key: '3',
    icon: SquareTerminal,
    Panel: onDemand(() => withScreenMessages(import('../terminal/terminal-panel'))),
  },
  {
    name: 'proof',
    key: '4',
    icon: ShieldCheck,
    Panel: onDemand(() => withScreenMessages(withReceiptMessages(import('../proof/proof-panel')))),
  },
  { name: 'details', key: '5', icon: Info, Panel: onDemand(() => withScreenMessages(import('./details-panel'))) },
] as const;

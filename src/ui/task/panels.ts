import { FileDiff, FolderTree, Info, ShieldCheck, SquareTerminal } from 'lucide-react';
import { onDemand } from '../kit/on-demand';
import { withReceiptMessages } from '../proof/receipt-messages';
import { withScreenMessages } from '../shell/screen-messages';

/** What stands beside the chat on a desktop, and next to it in the bottom bar on a phone. */
export const panels = [
  { name: 'changes', icon: FileDiff, Panel: onDemand(() => import('../changes/changes-panel')) },
  { name: 'files', icon: FolderTree, Panel: onDemand(() => import('../files/files-panel')) },
  { name: 'terminal', icon: SquareTerminal, Panel: onDemand(() => import('../terminal/terminal-panel')) },
  {
    name: 'proof',
    icon: ShieldCheck,
    Panel: onDemand(() => withScreenMessages(withReceiptMessages(import('../proof/proof-panel')))),
  },
  { name: 'details', icon: Info, Panel: onDemand(() => withScreenMessages(import('./details-panel'))) },
] as const;

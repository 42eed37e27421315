import { FileDiff, FolderTree, Info, ShieldCheck, SquareTerminal } from 'lucide-react';
import { lazy } from 'react';

/** What stands beside the chat on a desktop, and next to it in the bottom bar on a phone. */
export const panels = [
  { name: 'changes', icon: FileDiff, Panel: lazy(() => import('../changes/changes-panel')) },
  { name: 'files', icon: FolderTree, Panel: lazy(() => import('../files/files-panel')) },
  { name: 'terminal', icon: SquareTerminal, Panel: lazy(() => import('../terminal/terminal-panel')) },
  { name: 'proof', icon: ShieldCheck, Panel: lazy(() => import('../proof/proof-panel')) },
  { name: 'details', icon: Info, Panel: lazy(() => import('./details-panel')) },
] as const;

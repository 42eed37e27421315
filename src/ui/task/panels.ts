import { FileDiff, Info } from 'lucide-react';
import { ChangesPanel } from '../changes/changes-panel';
import { DetailsPanel } from './details-panel';

/** What stands beside the chat on a desktop, and next to it in the bottom bar on a phone. */
export const panels = [
  { name: 'changes', icon: FileDiff, Panel: ChangesPanel },
  { name: 'details', icon: Info, Panel: DetailsPanel },
] as const;

import { createTabStore } from '@/store/tab-store';
import type { panels } from './panels';

export type PanelName = 'chat' | (typeof panels)[number]['name'];

const useChoices = createTabStore<PanelName>('taskproof.panels');

/** Works before the task's page is open too, so that a link can lead to a panel. */
export const showPanel = (taskId: string, name: PanelName) => useChoices.setState({ [taskId]: name });

export const useChosenPanel = (taskId: string) => useChoices((choices) => choices[taskId]);

import { CalendarClock, ChartColumn, Inbox, List, Settings, SquareKanban, TextSearch, Workflow } from 'lucide-react';

/** The screens. G and then a screen's key goes to it. */
export const destinations = [
  { href: '/needs-you', name: 'needsYou', icon: Inbox, key: 'n' },
  { href: '/', name: 'board', icon: SquareKanban, key: 'b' },
  { href: '/tasks', name: 'allTasks', icon: List, key: 't' },
  { href: '/runs', name: 'runs', icon: CalendarClock, key: 'r' },
  { href: '/search', name: 'search', icon: TextSearch, key: 'f' },
  { href: '/usage', name: 'usage', icon: ChartColumn, key: 'u' },
  { href: '/workflows', name: 'workflows', icon: Workflow, key: 'w' },
  { href: '/settings', name: 'settings', icon: Settings, key: 's' },
] as const;

export const settingsTabs = [
  { href: '/settings', name: 'project' },
  { href: '/settings/team', name: 'team' },
  { href: '/settings/sandbox', name: 'sandbox' },
  { href: '/settings/runners', name: 'runners' },
  { href: '/settings/connections', name: 'connections' },
  { href: '/settings/account', name: 'account' },
] as const;

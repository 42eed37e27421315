import { useSyncExternalStore } from 'react';
import { currentTheme } from './theme';

function onThemeChange(notify: () => void) {
  const observer = new MutationObserver(notify);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return () => observer.disconnect();
}

export const useTheme = () => useSyncExternalStore(onThemeChange, currentTheme);

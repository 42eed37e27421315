export const themes = ['system', 'light', 'dark'] as const;
export type Theme = (typeof themes)[number];

const STORAGE_KEY = 'taskproof.theme';

/** Runs before the first paint, so that the wrong theme never flashes. */
export const applyStoredThemeScript = `document.documentElement.dataset.theme = localStorage.getItem('${STORAGE_KEY}') ?? 'system'`;

export const currentTheme = () => themes.find((theme) => theme === document.documentElement.dataset.theme) ?? 'system';

export function applyTheme(theme: Theme) {
  localStorage.setItem(STORAGE_KEY, theme);
  document.documentElement.dataset.theme = theme;
}

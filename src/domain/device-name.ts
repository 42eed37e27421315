const browsers = {
  Edg: 'Edge',
  Firefox: 'Firefox',
  FxiOS: 'Firefox',
  CriOS: 'Chrome',
  Chrome: 'Chrome',
  Safari: 'Safari',
};

const systems = {
  iPhone: 'iPhone',
  iPad: 'iPad',
  Android: 'Android',
  Windows: 'Windows',
  Mac: 'macOS',
  Linux: 'Linux',
};

/**
 * Enough to tell one's own devices apart. A user agent also names the products that it imitates, so each table lists
 * the more specific marks first.
 */
export const deviceName = (userAgent: string) =>
  [browsers, systems]
    .flatMap((names) => Object.entries(names).find(([mark]) => userAgent.includes(mark))?.[1] ?? [])
    .join(' · ');

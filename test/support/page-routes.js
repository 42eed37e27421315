import { readdirSync } from 'node:fs';

/** The address of each page, such as `/tasks/[id]`. */
export const pageRoutes = readdirSync('src/app', { recursive: true })
  .filter((file) => file.endsWith('page.tsx'))
  .map((file) => `/${file}`.replace(/\/\(.+?\)|\/page\.tsx/g, '') || '/');

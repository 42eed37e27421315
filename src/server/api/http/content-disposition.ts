/** RFC 8187: like a URL component, and without these four as well. */
const headerText = (name: string) =>
  encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

export const contentDisposition = (how: 'inline' | 'attachment', name: string) =>
  `${how}; filename*=UTF-8''${headerText(name)}`;

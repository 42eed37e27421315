// Not SVG, which can carry scripts: it is shown as its source.
const IMAGE_TYPES = new Map([
  ['.png', 'image/png'],
  ['.jpg', 'image/jpeg'],
  ['.jpeg', 'image/jpeg'],
  ['.gif', 'image/gif'],
  ['.webp', 'image/webp'],
  ['.avif', 'image/avif'],
  ['.ico', 'image/x-icon'],
]);

/** Undefined for a file that is not shown as an image. */
export const imageTypeOf = (path: string) => IMAGE_TYPES.get(path.slice(path.lastIndexOf('.')).toLowerCase());

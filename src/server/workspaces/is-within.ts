/** Whether a path is the folder itself, or lies inside it. It follows no link. */
export const isWithin = (folder: string, path: string) => `${path}/`.startsWith(`${folder}/`);

// 16 px on touch screens, where iOS zooms in on anything smaller.
export const controlClass =
  'target min-h-8 w-full rounded-md pointer-coarse:text-base focus-visible:-outline-offset-1 disabled:opacity-55';

export const boxedClass = 'border border-edge bg-surface px-2.5 aria-invalid:border-bad';

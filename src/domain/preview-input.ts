import { z } from 'zod';
import { requestKey, text } from './fields';
import { because } from './input-problems';
import { phrase } from './phrase';
import { checkoutAddress } from './workspace-input';

/** A restart that is sent again with the same key restarts nothing. */
export const restartPreviewInput = checkoutAddress.extend({ requestKey });
export type RestartPreviewInput = z.infer<typeof restartPreviewInput>;

export const previewTicketInput = checkoutAddress.extend({
  /** The address under which the caller reaches Taskproof. Only its pages may frame the preview. */
  pageOrigin: z.url({ protocol: /^https?$/ }).max(300),
  path: text(4096)
    .refine((path) => path.startsWith('/'), because(phrase`must begin with /`))
    .default('/'),
});
export type PreviewTicketInput = z.infer<typeof previewTicketInput>;

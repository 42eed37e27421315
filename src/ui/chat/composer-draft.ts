import type { Attachment } from '@/domain/message';

/** `isPaste` marks a long paste, which can be put back as text. */
export type DraftAttachment = Attachment & { isPaste?: boolean };

/** What a composer keeps in its form's draft, beside its text. `planFirst` is null until the person sets it. */
export const composerFields = { attachments: [] as DraftAttachment[], planFirst: null as boolean | null };

/** Where a composer's text is kept: the name of a draft, and of the field in it. */
export interface TextPlace {
  draft: string;
  field: string;
}

export const noText: Record<string, string> = {};

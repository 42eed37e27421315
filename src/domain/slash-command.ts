/** A path, such as /api/users, is not one. */
export const SLASH_COMMAND = /^\/[\w:-]+(\s|$)/;

const HOUSEKEEPING = /^\/(compact|compress|summarize|context|cost|stats|status|usage)(\s|$)/i;

/** A slash command that is about the conversation itself. Its turn is no work on the task, so it moves no step. */
export const isHousekeeping = (message: string) => HOUSEKEEPING.test(message);

export interface ProjectSettings {
  /** A task without checks may complete on a change that Taskproof observed, in place of a sign-off. */
  acceptsObservedChange: boolean;
  /** Sign-offs, overrides and approvals are taken from a signed-in browser only, which no agent has. */
  decidesInBrowserOnly: boolean;
  /** A task completes only once someone other than its author has approved its files. */
  requiresApproval: boolean;
}

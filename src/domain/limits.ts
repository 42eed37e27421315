const MB = 1024 * 1024;

/** Every size limit of the product. docs/limits-and-security.md states the same figures. */
export const limits = {
  titleCharacters: 300,
  nameCharacters: 200,
  promptCharacters: 64_000,
  attachmentBytes: 10 * MB,
  attachmentsPerMessage: 8,
  requestBodyBytes: 16 * MB,
  queuedMessages: 50,
  repositoriesPerTask: 10,
  workflowsPerProject: 200,
  stepsPerWorkflow: 100,
  actionsPerTrigger: 50,
  workflowFileBytes: MB,
  automaticMoves: 20,
  dependenciesPerTask: 50,
  agentLineBytes: 64 * MB,
  messageCharacters: 200_000,
  toolPreviewCharacters: 8_000,
  rebuiltContextCharacters: 48_000,
  briefingCharacters: 16_000,
  diffLines: 1_500,
  diffBytes: 5 * MB,
  viewedFileBytes: MB / 4,
  setupLogCharacters: 16_000,
  scrollbackCharacters: 200_000,
  changedFilesPage: 300,
  transcriptPage: 60,
  taskPage: 50,
  largestPage: 200,
} as const;

export const megabytes = (bytes: number) => `${Math.round(bytes / MB)} MB`;

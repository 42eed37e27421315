export const workflowFiles = {};

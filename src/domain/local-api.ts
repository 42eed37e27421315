/** How the CLI finds the running server: this file, in the data folder. */
export const LOCAL_API_FILE = 'local-api.json';

export interface LocalApi {
  url: string;
  token: string;
}

/** Set for every agent that we launch, so that the CLI inside it acts as its session. */
export const SESSION_URL_VARIABLE = 'TASKPROOF_SESSION_URL';
/** Not named a token: some agents keep variables with such names from the commands that they run. */
export const SESSION_TOKEN_VARIABLE = 'TASKPROOF_SESSION';

export const PROJECT_HEADER = 'x-taskproof-project';
/** For a browser's sockets and images, which can carry no header. */
export const PROJECT_PARAMETER = 'project';
/** Where the stdio MCP server was launched. Like the project, it is in base64url. */
export const DIRECTORY_HEADER = 'x-taskproof-directory';

/** A page names its own sign-in by a tag, which it gets in this header and sends as this parameter. */
export const SIGN_IN_TAG_HEADER = 'x-taskproof-sign-in';
export const SIGN_IN_TAG_PARAMETER = 'signIn';

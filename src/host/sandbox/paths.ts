// Paths inside every sandbox. The bridge imports this file, so it imports nothing.

export const SANDBOX_HOME = '/taskproof/home';
export const PACKAGE_CACHE = '/taskproof/cache';
export const GATEWAY_SOCKET = '/taskproof/gateway.socket';
export const CONTROL_SOCKET = '/taskproof/control.socket';
/** Only in the sandbox of an agent that uses an account, and each sees its own. */
export const ACCOUNT_FOLDER = '/taskproof/account';
/** Only in the sandbox of a check. It holds the files to which test runners report. */
export const REPORT_FOLDER = '/taskproof/reports';
/** Only in the sandbox of a program that serves a port. */
export const INBOUND_SOCKET = '/taskproof/inbound.socket';

/** On that socket, the host sends the first. The bridge answers with the second, or hangs up. */
export const DIAL = 'd';
export const CONNECTED = 'c';

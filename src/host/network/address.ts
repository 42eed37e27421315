/** Where a program finds the gateway, on the loopback of the sandbox's own network. */
export const GATEWAY_URL = 'http://127.0.0.1:47821';

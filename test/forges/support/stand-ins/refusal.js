import { HTTPException } from 'hono/http-exception';

/** Ends the request with that reply. */
export function refuse(status, body, headers = {}) {
  throw new HTTPException(status, { res: Response.json(body, { status, headers }) });
}

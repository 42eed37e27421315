/** Set by `npm run test:forges`. */
export const areStandInsChecked = Boolean(process.env.CHECK_STAND_INS);

const jsonIn = (text, headers) =>
  text && headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;

/**
 * A Hono middleware that notes each request to the API and its reply. When the stand-in ends, it fails with what
 * `findProblems` says about them. A failure any earlier would reach the product, which might well get over it.
 */
export function checkExchanges(scratch, findProblems) {
  if (!areStandInsChecked) return (_context, next) => next();
  const exchanges = [];
  // It runs last, so that all servers have ended before it throws.
  scratch.cleanups.unshift(async () => {
    const problems = new Set(await findProblems(exchanges));
    if (problems.size > 0) throw new Error(`This is not how the forge describes its API:\n${[...problems].join('\n')}`);
  });
  return async (context, next) => {
    const body = jsonIn(await context.req.text(), context.req.raw.headers);
    await next();
    const { status, headers } = context.res;
    const reply = jsonIn(await context.res.clone().text(), headers);
    exchanges.push({ method: context.req.method, url: new URL(context.req.url), body, status, reply });
  };
}

const OWN_PAGE = /^(\/|(\/[\w-]+)+)(\?[\w=&.%+*-]*)?$/;

/** Where to go after signing in. Anyone can write `next` into a link, so all but a path of this app leads to the board. */
export const returnPath = (next: string | null) => (next && OWN_PAGE.test(next) ? next : '/');

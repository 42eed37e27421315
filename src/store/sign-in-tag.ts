// A preview's script can add cookies for our host name, since cookies ignore ports. It cannot reach our localStorage. So
// the page keeps a tag of its own sign-in there, and the server takes no other cookie from it.

const STORAGE_KEY = 'taskproof.sign-in';

export const signInTag = () => localStorage.getItem(STORAGE_KEY);

export const keepSignInTag = (tag: string) => localStorage.setItem(STORAGE_KEY, tag);

import { randomBytes } from 'node:crypto';
import { Repository } from './repository.js';

/** What a stand-in knows, in no forge's words: its users and repositories. Each stand-in's API is a view of it. */
export class Forge {
  users = [];
  repositories = [];
  /** The real forges allow 100. With less, a test of paging needs few items. */
  maxPageSize = 10;
  #lastId = 1000;

  /** `dialect` holds the rules in which forges differ. `url` is the address by which the forge calls itself. */
  constructor({ scratch, url, dialect, clock = { now: () => new Date() } }) {
    this.scratch = scratch;
    this.url = url;
    this.dialect = dialect;
    this.clock = clock;
  }

  nextId() {
    return ++this.#lastId;
  }

  now() {
    return this.clock.now().getTime();
  }

  addUser({ scopes }) {
    const id = this.nextId();
    const user = { id, login: `user${id}`, token: randomBytes(20).toString('hex'), scopes };
    this.users.push(user);
    return user;
  }

  userNamed(login) {
    return this.users.find((user) => user.login.toLowerCase() === login.toLowerCase());
  }

  userWithToken(token) {
    return this.users.find((user) => user.token === token);
  }

  addRepository(fields) {
    const repository = new Repository(this, fields);
    this.repositories.push(repository);
    return repository;
  }

  repositoryAt(path) {
    return this.repositories.find((repository) => repository.path.toLowerCase() === path.toLowerCase());
  }
}

/** Also the part of a pull request that is like an issue. */
export class Issue {
  state = 'open';
  closedAt = null;
  labels = [];
  /** Oldest first: `{ id, action: 'add' | 'remove', name, user, createdAt }`. */
  labelEvents = [];
  /** Those on the whole, oldest first. */
  comments = [];

  constructor(repository, { number, title, body = '', author }) {
    this.repository = repository;
    this.forge = repository.forge;
    this.id = this.forge.nextId();
    this.number = number;
    this.title = title;
    this.body = body;
    this.author = author;
    this.createdAt = this.forge.now();
    this.touch();
  }

  touch() {
    this.updatedAt = this.forge.now();
    // It orders those that changed within one tick of the clock.
    this.revision = this.forge.nextId();
  }

  /** What is undefined stays as it is. */
  edit({ state, ...fields }) {
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) this[name] = value;
    if (state) this.setState(state);
    this.touch();
  }

  setState(state) {
    this.state = state;
    this.closedAt = state === 'open' ? null : this.forge.now();
    this.touch();
  }

  changeLabel(action, name, user) {
    if (this.labels.includes(name) === (action === 'add')) return;
    this.labels = action === 'add' ? [...this.labels, name] : this.labels.filter((label) => label !== name);
    this.labelEvents.push({ id: this.forge.nextId(), action, name, user, createdAt: this.forge.now() });
    this.touch();
  }

  /** A comment that is in no list yet. */
  newComment(author, body) {
    this.touch();
    return { id: this.forge.nextId(), author, body, createdAt: this.forge.now() };
  }

  addComment(author, body) {
    const comment = this.newComment(author, body);
    this.comments.push(comment);
    return comment;
  }

  /** Whether each word is in its title or its text. */
  mentions(words) {
    const text = `${this.title}\n${this.body}`.toLowerCase();
    return words.every((word) => text.includes(word.toLowerCase()));
  }
}

export const lastChangedFirst = (items) => items.toSorted((a, b) => b.revision - a.revision);

import type { CheckoutRef, FolderRef, WorkspaceRef } from '../host';

/** Some files, and the commit that HEAD stands at beneath them. Both are in the person's repository. */
export interface TreeAtCommit {
  head: string;
  tree: string;
}

export interface WantedCheckout<Checkout extends CheckoutRef = CheckoutRef> extends TreeAtCommit {
  checkout: Checkout;
}

/** All that decides a set-up's result, besides the files of the tree. */
export interface SetUpRecipe {
  id: string;
  /** For each checkout, the ignored files that it gets from the person's repository. */
  copied: string[][];
}

export interface CleanRequest<Checkout extends CheckoutRef = CheckoutRef> {
  /** The workspace whose work is checked. */
  original: WorkspaceRef;
  recipe: SetUpRecipe;
  /** The same for runs that judge the same work, and so need not be kept from each other. */
  series: string;
  wanted: WantedCheckout<Checkout>[];
  /** The work stores nothing. So it may be begun before a runner has granted the loan, and begun again if that is refused. */
  isRepeatable?: boolean;
  signal: AbortSignal;
  onSetUpOutput(text: string): void;
}

export interface LentCheckouts<Checkout extends CheckoutRef> {
  workspace: WorkspaceRef;
  checkouts: Checkout[];
  /** The same for all loans that share the result of one set-up. */
  setUpId: string;
}

/** Checkouts in which no agent has written: a tree, the copied files, and what the set-up makes. */
export interface CleanCheckouts {
  recipeOf(original: WorkspaceRef, checkouts: CheckoutRef[]): Promise<SetUpRecipe>;
  /** Nothing that `work` writes reaches a later loan. A failed set-up fails it. */
  lend<Checkout extends CheckoutRef, Result>(
    request: CleanRequest<Checkout>,
    work: (lent: LentCheckouts<Checkout>) => Promise<Result>,
  ): Promise<Result>;
  /** The bytes that a project's saved set-ups and idle checkouts take. */
  measure(projectId: string): Promise<number>;
  /** Adds files, by path and in base64, to a lent checkout. They never enter a repository. */
  overlay(folder: FolderRef, files: Record<string, string>): Promise<void>;
}

export interface WriteOptions {
  /** By default Prettier runs when a Prettier config covers the output folder. */
  prettier?: boolean | undefined;
  /** Writes nothing, and reports what differs. */
  check?: boolean | undefined;
  /**
   * Whose files these are. A write replaces and removes only what was written under the same owner, so it can share a
   * folder with others. Without one, the files take the place of those of `crd-gen generate`.
   */
  owner?: string | undefined;
  /** Other owners whose files become this one's. */
  formerOwners?: string[] | undefined;
  /** Code and docs keep separate records, so that neither removes the other from a folder that they share. */
  contents?: "code" | "docs" | undefined;
}

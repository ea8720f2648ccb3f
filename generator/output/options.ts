export interface WriteOptions {
  /** By default Prettier runs when a Prettier config covers the output folder. */
  prettier?: boolean | undefined;
  /** Writes nothing, and reports what differs. */
  check?: boolean | undefined;
  /** Code and docs keep separate records, so that neither removes the other from a folder that they share. */
  contents?: "code" | "docs" | undefined;
}

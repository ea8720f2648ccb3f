/** A patch that cannot be applied. */
export class PatchError extends Error {
  override readonly name: string = "PatchError";
  /** The patch is at fault whatever it is applied to. */
  readonly isMalformed: boolean;

  constructor(message: string, isMalformed: boolean = false) {
    super(message);
    this.isMalformed = isMalformed;
  }
}

/** A JSON Patch's `test` does not hold. */
export class FailedTest extends PatchError {}

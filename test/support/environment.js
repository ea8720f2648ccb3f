import { runInContext } from "node:vm";
import { TestEnvironment } from "jest-environment-node";

const GLOBALS =
  "Array, BigInt, Boolean, Error, JSON, Map, Math, Number, Object, Promise, Reflect, RegExp, Set, String, Symbol, TypeError, Uint8Array, WeakMap, WeakSet, isFinite, isNaN, parseFloat, parseInt";

/** Jest's global object is a proxy, so each use of `Object` or `Array` is a call out of V8. A constant of that name is not. */
export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${GLOBALS} } = globalThis;`, this.getVmContext());
  }
}

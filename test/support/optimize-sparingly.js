// Each test file loads the code afresh and ends within seconds, so most of what V8 optimizes is thrown away.
import { setFlagsFromString } from "node:v8";

setFlagsFromString("--no-turbo-inlining");
if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=700000");

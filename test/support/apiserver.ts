export { startApiServer } from "../../scripts/support/apiserver.js";

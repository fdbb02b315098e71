export { type ErrorCode, SurefootError } from "./core/errors.js";

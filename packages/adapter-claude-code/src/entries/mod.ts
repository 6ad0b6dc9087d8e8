export { register } from "../mod/register.js";

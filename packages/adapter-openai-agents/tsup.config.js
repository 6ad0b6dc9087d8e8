export { library as default } from "../../scripts/bundles.js";

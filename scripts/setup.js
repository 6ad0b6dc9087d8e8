import { setUp } from "./workspace.js";

setUp();

export const PLUGIN = "delegation-gate";
export const MARKETPLACE = "gate-doctor";
export const PLUGIN_ID = `${PLUGIN}@${MARKETPLACE}`;

/** Plugins arrived in 2.0.12, and the call ids that the ledger counts by in 2.0.43. */
export const SUPPORTED = ">=2.0.43";

export const LOADS_MODS = ">=2.1.287";

/** On 2.1.287 a mod misses workflow children and resumed agents. This is the first release seen to show it all. */
export const MOD_SEES_EVERY_ROUTE = ">=2.1.358";

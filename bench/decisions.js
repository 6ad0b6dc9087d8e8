// Decisions in process, and what history adds to one.
import { ATTENDED, createGate, UNATTENDED } from "../packages/core/dist/index.js";
import { openLedger } from "../packages/node/dist/index.js";
import { drivers, ENV, execute, medians, newPlace, POLICY, printTable, times } from "./measure.js";

const OTHER_CALLS = 1000;

export async function benchPlugins() {
  process.env.HOME = ENV.HOME;
  const rows = [];
  for (const [runtime, load] of await drivers("plugins")) {
    const place = newPlace(POLICY);
    const { delegate, other } = await load(place);
    const others = async () => {
      for (let call = 0; call < OTHER_CALLS; call++) await other();
    };
    const time = await medians({ delegate, others }, 1001);
    if (![...openLedger(place.home).history()].some(({ type }) => type === "decision"))
      throw new Error(`${runtime} decided nothing`);
    rows.push([
      runtime,
      `${time.delegate.toFixed(2)} ms`,
      `${((time.others / OTHER_CALLS) * 1000).toFixed(2)} µs`,
    ]);
  }
  printTable(["In process", "A delegation, ledger write included", "Another tool's call"], rows);
}

/** A profile with this many decisions behind it. */
function withHistory(decisions, sessionOf, situation) {
  const place = newPlace();
  const gate = createGate({ store: openLedger(place.home), policy: { allowance: 20 } });
  const children = ["auth", "billing"].map((name) => ({
    goal: `Audit the ${name} code and report`,
    model: "opus",
  }));
  for (let call = 0; call < decisions; call++) {
    const count = situation === UNATTENDED ? 21 : 2;
    gate.decide(
      { session: sessionOf(call), id: `earlier-${call}`, route: "task", count, children },
      situation,
    );
  }
  return place;
}

export const largeHistory = () => withHistory(100_000, (call) => `session-${call >> 3}`, ATTENDED);

export async function benchHistory(large) {
  const places = { none: newPlace(), large, refused: withHistory(10_000, () => "same", UNATTENDED) };
  const [[, hook]] = (await drivers("hooks")).filter(([runtime]) => runtime === "hermes");
  const decide = (place) => (id) => {
    const { input, ...call } = hook({ ...place, id });
    execute({ ...call, input: JSON.stringify({ ...JSON.parse(input), session: "same" }) });
  };
  const time = await medians(
    Object.fromEntries(Object.entries(places).map(([name, place]) => [name, decide(place)])),
    61,
  );
  printTable(
    ["A hook's decision, beside one with no history", "Time"],
    [
      ["100,000 earlier decisions in the profile", times(time.large / time.none)],
      ["10,000 refusals in the session", times(time.refused / time.none)],
    ],
  );
}

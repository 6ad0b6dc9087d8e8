// Runs a bundle from V8's code cache, which more than halves what a hook adds to Node's own start.
// The build copies this in front of each program, with that program's name and the build's hash filled in.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require("node:fs");
const { Script } = require("node:vm");

const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
const caches = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && `${HOME}/.cache`);

// The cache is only ever an aid, so a home that is read-only or full must not fail the hook.
function attempt(action) {
  try {
    return caches && action();
  } catch {
    return undefined;
  }
}

function load(name) {
  if (!name.startsWith("./")) return require(name);
  const filename = `${__dirname}/${name.slice(2)}`;
  const source = readFileSync(filename, "utf8");
  const cache = `${caches}/gate/$BUILD-${process.version}-${process.arch}-${name.slice(2)}.v8`;
  const cachedData = attempt(() => readFileSync(cache)) || undefined;
  const script = new Script(`(function(module,exports,require,__dirname){${source}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected) {
    // At exit, so that it holds every function that the run compiled.
    process.once("exit", () =>
      attempt(() => {
        mkdirSync(`${caches}/gate`, { recursive: true, mode: 0o700 });
        writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
        renameSync(`${cache}.${process.pid}`, cache);
      }),
    );
  }
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, loaded.exports, load, __dirname);
  return loaded.exports;
}

load("./$PROGRAM");

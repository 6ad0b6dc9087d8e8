// Runs a bundle from V8's code cache, which more than halves what a hook adds to Node's own start.
// The build copies this in front of each program, with that program's name and the build's hash filled in.
const {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} = require("node:fs");
const { isAbsolute } = require("node:path");
const { Script } = require("node:vm");

const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
// A relative path would put code that gate runs inside the project.
const caches = [XDG_CACHE_HOME, LOCALAPPDATA, HOME && `${HOME}/.cache`].find(
  (path) => path && isAbsolute(path),
);
const build = `$BUILD-${process.version}-${process.arch}-`;

// The cache is only ever an aid, so a home that is read-only or full must not fail the hook.
function attempt(action) {
  try {
    return caches && action();
  } catch {
    return undefined;
  }
}

// What another build or another Node left more than a day ago. One that is still in use writes it again.
function sweep() {
  for (const name of readdirSync(`${caches}/gate`)) {
    const path = `${caches}/gate/${name}`;
    if (!/\.cjs\.v8(\.\d+)?$/.test(name) || (name.startsWith(build) && name.endsWith(".v8"))) continue;
    if (Math.abs(Date.now() - statSync(path).mtimeMs) > 24 * 3_600_000) rmSync(path);
  }
}

function load(name) {
  if (!name.startsWith("./")) return require(name);
  const filename = `${__dirname}/${name.slice(2)}`;
  const source = readFileSync(filename, "utf8");
  const cache = `${caches}/gate/${build}${name.slice(2)}.v8`;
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
        attempt(sweep);
        const draft = `${cache}.${process.pid}`;
        try {
          writeFileSync(draft, script.createCachedData());
          renameSync(draft, cache);
        } finally {
          rmSync(draft, { force: true });
        }
      }),
    );
  }
  const loaded = { exports: {} };
  script.runInThisContext()(loaded, loaded.exports, load, __dirname);
  return loaded.exports;
}

load("./$PROGRAM");

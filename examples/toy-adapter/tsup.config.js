export default [
  { entry: ["src/doctor.ts"], format: "esm", target: "node20" },
  // The hook is copied into profiles, where no dependency is installed.
  {
    entry: ["src/hook.ts"],
    format: "cjs",
    target: "node20",
    outDir: "dist/hook",
    noExternal: [/./],
    minify: true,
  },
];

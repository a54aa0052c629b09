packages:
  - apps/*
  - bench
  - packages/*
  - packages/plugins/*

# These ship prebuilt binaries, and work without their install scripts.
ignoredBuiltDependencies:
  - esbuild
  - koffi
  - msgpackr-extract
  - webgpu

updateNotifier: false

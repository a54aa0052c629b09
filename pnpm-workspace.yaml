packages:
  - apps/*
  - bench
  - examples/*
  - packages/*
  - packages/plugins/*
  - studies

# These ship prebuilt binaries, and work without their install scripts.
ignoredBuiltDependencies:
  - esbuild
  - koffi
  - msgpackr-extract
  - webgpu

# This puts `foreword` in node_modules/.bin. It is not in package.json, because npm reads that when it installs
# Foreword from git, and refuses `workspace:`.
packageExtensions:
  foreword-monorepo:
    dependencies:
      "@foreword/cli": workspace:^

updateNotifier: false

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
# Foreword from git, and refuses `workspace:`. The root has the library's name, so that such an install can be
# imported by it, and a version that tells the two apart.
packageExtensions:
  foreword@0.0.0-git:
    dependencies:
      "@foreword/cli": workspace:^

updateNotifier: false

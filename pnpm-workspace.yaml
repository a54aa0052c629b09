packages:
  - apps/*
  - bench
  - packages/*
  - packages/plugins/*

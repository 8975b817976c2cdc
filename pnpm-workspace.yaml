packages:
  - packages/*
  - apps/*
ignoredBuiltDependencies:
  - koffi

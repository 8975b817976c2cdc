packages:
  - packages/*
  - apps/*
  - examples
ignoredBuiltDependencies:
  - koffi
  - webgpu
# gpu.js never imports its own copy of webgpu, and gl is a native build for a mode that opfuse does not use.
overrides:
  gpu.js>webgpu: "-"
ignoredOptionalDependencies:
  - gl

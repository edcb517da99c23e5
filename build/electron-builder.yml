appId: dev.widgetscope.app
directories:
  output: release
files:
  - dist/**
# The example servers are started as processes, which cannot run from inside the archive.
asarUnpack:
  - dist/examples/**

appId: dev.widgetscope.app
directories:
  output: release
files:
  - dist/**
  # Only the command line drives a browser.
  - '!node_modules/**'
# The example servers are started as processes, which cannot run from inside the archive.
asarUnpack:
  - dist/examples/**
# Outside the archive, where they can be read.
extraResources:
  - LICENSE
  - { from: dist/THIRD-PARTY-NOTICES.txt, to: THIRD-PARTY-NOTICES.txt }
artifactName: ${name}-${version}-${arch}.${ext}

electronFuses:
  # The examples run on the app's own executable.
  runAsNode: true
  # Turning this off would also ignore NODE_EXTRA_CA_CERTS, which local HTTPS servers need.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false

mac:
  target: dmg
  category: public.app-category.developer-tools
  # Signed ad hoc, since there is no certificate.
  identity: '-'
  hardenedRuntime: false
win:
  target: nsis
linux:
  # An AppImage would turn the sandbox off where user namespaces are blocked.
  target: deb
  category: Development
  # The command line's name is taken by the npm package.
  executableName: widgetscope-desktop
  maintainer: Widgetscope <maintainers@widgetscope.example>
extraMetadata:
  # A deb must have these two. They stand in until the project has a home.
  homepage: https://widgetscope.example
  author: { name: Widgetscope, email: maintainers@widgetscope.example }

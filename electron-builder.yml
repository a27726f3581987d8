# Build on the system and architecture that you ship for: a cross build succeeds with the wrong native binaries.
appId: dev.codalus.Codalus
productName: Codalus
directories:
  output: release
  buildResources: resources
# The root's `dependencies`, which are the packages that hold binaries, are added to these.
files:
  - package.json
  - apps/cli/bin
  - apps/*/dist/**
  - resources/icon.png
  - "!**/.built-from"
  - "!**/*.pdb"
  # These would win over the prebuilt binaries, whichever system they were made for.
  - "!node_modules/{node-pty,@github/keytar}/build"
  # The sandbox library serves macOS only. These are its programs for Linux and Windows.
  - "!node_modules/@anthropic-ai/sandbox-runtime/vendor/{seccomp,srt-win}"
asarUnpack:
  - apps/*/dist/*.worker.mjs
  - node_modules/@typescript/**
  # The user's own Node.js loads these, to debug TypeScript.
  - node_modules/{tsx,esbuild,@esbuild}/**
  # Java loads this in the sandbox on macOS.
  - node_modules/@anthropic-ai/sandbox-runtime/vendor/java-proxy-agent/*.jar
# Every native module uses Node-API and ships its binaries.
npmRebuild: false
extraResources:
  # The compiler's standard library is made of declaration files, which the builder leaves out.
  - from: node_modules/@typescript
    to: app.asar.unpacked/node_modules/@typescript
    filter: "**/*.d.ts"
electronFuses:
  # The `codalus` command, plugins and the terminal on Windows run the app as Node.js.
  runAsNode: true
  # The debugger needs it where no Node.js is installed. Off, it would also take NODE_EXTRA_CA_CERTS from every terminal.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
# The older runtime needs libfuse2, and its launcher always turns Chromium's sandbox off.
toolsets:
  appimage: 1.0.3
linux:
  # `codalus` is the command in resources/bin.
  executableName: codalus-desktop
  syncDesktopName: true
  # Icon themes have no folder for a picture as large as icon.png.
  icon: apps/workbench/src/logo.svg
  category: Development
  mimeTypes: [text/plain]
  target: [tar.gz, AppImage]
  extraResources:
    - from: resources/bin/codalus
      to: bin/codalus
# Built with `--linux deb`, which needs a homepage and a maintainer: see the workflow. The builder adds an AppArmor
# profile that lets the app, and so its sandbox, make user namespaces.
deb:
  synopsis: An IDE for working with AI on real code
  packageCategory: devel
  depends:
    # Under its old name, Ubuntu 24.04 may pick a substitute that Chromium can't use.
    - libasound2t64 | libasound2
    - libatspi2.0-0
    - libgbm1
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libsecret-1-0
    - libuuid1
    - libxss1
    - libxtst6
    - xdg-utils
    - bubblewrap
    - socat
  # The second has `gio`, which moves files to the trash.
  recommends: [git, libglib2.0-bin]
  fpm: [resources/linux/codalus=/usr/bin/codalus]
mac:
  category: public.app-category.developer-tools
  target: [dmg, zip]
  # Signed ad hoc, which Apple Silicon needs at the least. A release overrides both.
  identity: "-"
  hardenedRuntime: false
  extendInfo:
    CFBundleDocumentTypes:
      - CFBundleTypeName: File or folder
        CFBundleTypeRole: Editor
        LSHandlerRank: Alternate
        LSItemContentTypes: [public.folder, public.text]
  extraResources:
    - from: resources/bin/codalus
      to: bin/codalus
win:
  target: [nsis, zip]
  extraResources:
    - from: resources/bin/codalus.cmd
      to: bin/codalus.cmd
nsis:
  include: resources/windows/command.nsh
publish: null

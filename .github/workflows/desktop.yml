name: Desktop

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Allow the sandbox's user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            targets: --linux deb AppImage
            command: codalus
            display: xvfb-run --auto-servernum
          # The other test files count on Linux's keys, shell or sandbox, or on the menu bar being in the page.
          - os: macos-latest
            targets: --mac dmg
            command: release/mac-arm64/Codalus.app/Contents/Resources/bin/codalus
            tests: doors.spec recovery.spec search.spec
          - os: windows-latest
            targets: --win nsis
            command: release/win-unpacked/resources/bin/codalus.cmd
            tests: doors.spec recovery.spec search.spec
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run build
      - run: npx install-electron && npx playwright install chromium
      - name: Build the installers
        run: >-
          npx electron-builder ${{ matrix.targets }} --publish never
          "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          "-c.linux.maintainer=$GITHUB_REPOSITORY_OWNER <$GITHUB_REPOSITORY_OWNER@users.noreply.github.com>"
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.deb
            release/*.AppImage
            release/*.dmg
            release/*.exe
      - name: Install the deb, and open the app under its AppArmor profile
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ./release/*.deb dbus gnome-keyring libsecret-tools
          ${{ matrix.display }} codalus .
      - name: Run the packed command
        run: ${{ matrix.command }} gate show README.md | grep Codalus
      - name: Allow the checkout's sandbox its user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test on Electron
        run: ${{ matrix.display }} npx playwright test --project=electron ${{ matrix.tests }}

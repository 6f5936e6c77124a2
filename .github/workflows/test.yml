name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - name: Allow the user namespaces that the hosts' sandboxes make
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # The script is written for root on Debian 12. The copy belongs to root, or git would refuse it.
      - name: Run .ci/run
        run: |
          docker run --rm --init --privileged --shm-size=1g \
            --volume "$PWD:/source:ro" \
            --volume "$RUNNER_TEMP/bin/micromamba:/usr/local/bin/micromamba:ro" \
            node:22-bookworm bash -c 'cp -R /source /kevin && bash /kevin/.ci/run'

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    env:
      NO_COLOR: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: brew install fish ripgrep shellcheck tmux
      - run: npx -y deno@2.9.6 task test

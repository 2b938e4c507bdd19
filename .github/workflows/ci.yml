name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:12
      # ThreadSanitizer turns off address randomisation, which Docker's default profile forbids.
      options: --init --security-opt seccomp=unconfined
    env:
      CCACHE_DIR: /ccache
    steps:
      - name: Install git, which the linters list files with
        run: |
          apt-get update --quiet
          apt-get install --yes --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run

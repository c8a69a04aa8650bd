name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04 # has google-chrome, which the tests prefer: its chromium has no usable sandbox
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # make compat takes each release's tests from the history
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
      - run: .ci/run

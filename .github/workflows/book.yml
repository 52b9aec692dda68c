name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", versions: lowest-direct }
          - { python: "3.14", versions: highest }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make lint
      - run: make test
      - run: .ci/install ${{ matrix.versions }} python

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: make test

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint requirements.lock ".[cluster,dev]"
      - run: oldnew fit examples/tutorial/counts.csv --depth draft --out results
      - name: Test the package, without the book and its tools
        run: >-
          python -m pytest --numprocesses 2 --dist loadfile
          --ignore tests/benchmarks --ignore tests/paper --ignore tests/stan
        env:
          # The tests read the docs and their own files without naming an encoding.
          PYTHONUTF8: "1"

  book:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Download the raw data and build the book
        run: make book
      - name: Refuse the simulated edition, which is what a failed download builds
        run: test -f _build/html/index.html && test ! -e _build/simulated
      - name: Open every page in a browser
        run: make browser CHROMIUM=/usr/bin/google-chrome
      - name: Compare this run with the committed scorecard and claims
        run: make reference-check
      - name: Keep the site, which holds the PDF and the results
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: [test, book]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5

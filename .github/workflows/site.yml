# Publishes the playground and the manual. In the repository's settings, the source of Pages must be "GitHub Actions".
name: Site
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
concurrency: site
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: rustup target add wasm32-unknown-unknown
      - run: web/build
      - name: Check the engine against the goldens
        run: node --test web/tests/goldens.test.js
      - run: cargo install --locked mdbook@0.5.2
      - run: cargo build --locked
      - run: node web/tools/manual.js
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist
  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

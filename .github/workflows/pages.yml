# Publishes dist/ once every check has passed. In the repository's settings, set the source of Pages to GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # As root and with micromamba, ./dev installs all that it needs, with the Rust that it names.
    container: debian:bookworm
    steps:
      - run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends build-essential ca-certificates curl git procps
          curl --fail --location --output /usr/local/bin/micromamba \
            https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
          chmod +x /usr/local/bin/micromamba
      - uses: actions/checkout@v6
      - run: ./dev test
      - run: tar --directory dist --create --file artifact.tar .
      - uses: actions/upload-artifact@v6
        with:
          name: github-pages
          path: artifact.tar

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

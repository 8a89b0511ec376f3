name: Check and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04  # .ci/run counts on this image's conda, Chrome and Firefox
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: .ci/run
        env:
          # Ubuntu's AppArmor allows a sandbox to Chrome, and not to the image's Chromium.
          CHROMIUM: google-chrome
          REPO_URL: ${{ github.server_url }}/${{ github.repository }}
          # A repository named OWNER.github.io is served from the root. Set the variable for a domain of your own.
          SITE_URL: >-
            ${{ vars.SITE_URL || format(
            github.event.repository.name == format('{0}.github.io', github.repository_owner)
            && 'https://{0}.github.io/' || 'https://{0}.github.io/{1}/',
            github.repository_owner, github.event.repository.name) }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency:
      group: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

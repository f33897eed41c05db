# Publishes the book's site to GitHub Pages on every push to the default branch.
# It does nothing until you have set it up, in the repository's settings:
#   1. Under Pages, set the source to "GitHub Actions".
#   2. Under Actions variables, set DICEPRESS_SOURCE to where you install Dicepress from,
#      such as git+https://example.org/dicepress.git
name: Publish the rules

on:
  push:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

jobs:
  publish:
    if: >-
      vars.DICEPRESS_SOURCE != '' &&
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency:
      group: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Dicepress
        env:
          SOURCE: ${{ vars.DICEPRESS_SOURCE }}
        run: |
          sudo apt-get update
          sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
          pip install "$SOURCE"
      - run: dicepress check
      - run: dicepress build site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site
      - id: deploy
        uses: actions/deploy-pages@v5

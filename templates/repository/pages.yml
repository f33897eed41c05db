# Publishes the book's site to GitHub Pages on every push to main.
# In the repository's settings:
#   1. Under Pages, set the source to "GitHub Actions".
#   2. Under Actions variables, set DICEPRESS_SOURCE to where you install Dicepress from,
#      such as git+https://example.org/dicepress.git
name: Publish the rules

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Dicepress
        env:
          SOURCE: ${{ vars.DICEPRESS_SOURCE }}
        run: |
          sudo apt-get update
          sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
          pip install "${SOURCE:?Set the DICEPRESS_SOURCE variable in the repository settings}"
      - run: dicepress check
      - run: dicepress build site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site
      - id: deploy
        uses: actions/deploy-pages@v4

# Compares a pull request with its base. The report goes to the job's summary, not to a comment,
# so the token is read-only and pull requests from forks work. See docs/compare-revisions.md.
name: Compare with the base

on: pull_request

permissions:
  contents: read

concurrency:
  group: compare-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      # Without git, the checkout would be an archive with no history.
      - name: Install git
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends git ca-certificates
          git config --global --add safe.directory '*'

      # HEAD is the pull request merged into its base, and the first parent is that base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - name: Build both and compare
        run: >
          scripts/compare-commits HEAD^1 HEAD --out-dir comparison --max-time 1500
          -- --device cpu --threads 1

      - name: Write the summary
        if: always() && hashFiles('comparison/report.md') != ''
        run: cat comparison/report.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: comparison
          path: comparison
          if-no-files-found: ignore

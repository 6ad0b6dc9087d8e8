name: Release

on:
  workflow_run:
    workflows: [CI]
    types: [completed]
    branches: [main]

permissions: {}

concurrency: release

jobs:
  release:
    if: github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.event == 'push' && github.event.workflow_run.head_sha == github.sha
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      # Trusted publishing needs the npm that comes with Node 24.
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
          package-manager-cache: false
      - name: Name this repository in each package, as provenance requires
        run: |
          for folder in packages/* apps/*; do
            (cd "$folder" && npm pkg set repository.type=git repository.directory="$folder" \
              repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
          done
      - name: Open the version pull request, or publish once it is merged
        id: changesets
        uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npm run release
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_CONFIG_PROVENANCE: "true"
      - name: Update each host's plugin repository
        if: steps.changesets.outputs.hasChangesets == 'false'
        env:
          GH_TOKEN: ${{ secrets.PLUGIN_REPOSITORIES_TOKEN }}
        run: |
          gh auth setup-git
          for built in packages/adapter-*/dist/assets/*; do
            runtime=$(basename "$built")
            repository="$RUNNER_TEMP/gate-$runtime"
            gh repo clone "$GITHUB_REPOSITORY_OWNER/gate-$runtime" "$repository"
            # Between releases, main can build other bytes under the version that is out already.
            version=$(jq --raw-output .version "packages/adapter-$runtime/package.json")
            if [ -z "$(git -C "$repository" tag --list "v$version")" ]; then
              npm run release:repos -- "$RUNNER_TEMP" "$runtime"
              git -C "$repository" push --follow-tags origin HEAD
            fi
          done

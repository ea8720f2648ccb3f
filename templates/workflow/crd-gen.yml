# Written by `crd-gen init`, and yours to edit. It expects crd-gen in package.json and the output committed.
name: __NAME__

on:
  pull_request:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:
  release:
    types: [published]

permissions:
  contents: read

defaults:
  run:
    shell: bash
    working-directory: __FOLDER__

jobs:
  check:
    name: Check the output and the manifests
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # A pull request is checked out merged, so the first parent is the branch that it goes into.
          fetch-depth: 2
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - run: npx --no-install crd-gen --check
      # The runner has kustomize and Helm.
      - name: Validate the manifests, and show what the pull request changes
        if: ${{ !cancelled() }}
        run: |
          has_key() { grep --quiet --no-messages --extended-regexp "^[^#]*\b$1[\"']? *:" crd-gen.yaml crd-gen.yml; }
          if has_key validate && has_key manifests; then
            # Both give the same verdict. Add --fail-on destroy to stop a pull request that destroys something.
            npx --no-install crd-gen plan --old 'git:HEAD^1' --reporter markdown >> "$GITHUB_STEP_SUMMARY" || failed=$?
            npx --no-install crd-gen validate --old 'git:HEAD^1' --reporter github
            exit "${failed:-0}"
          else
            echo "::notice::No manifests were checked. List them under validate.manifests in crd-gen.yaml."
          fi

  update:
    name: Propose newer schemas
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: __NAME__-update
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - name: Move the pins, and list the manifests that this breaks
        run: npx --no-install crd-gen update --reporter markdown > "$RUNNER_TEMP/update.md"
      - name: Open or refresh the pull request
        env:
          # A pull request that the default token opens starts no workflow. Add this secret to have it checked.
          GH_TOKEN: ${{ secrets.CRD_GEN_PR_TOKEN || github.token }}
          BRANCH: __NAME__/update
        run: |
          # From the top of the repository, as an output may lie outside this folder.
          git add --all -- ':/' ':(top,exclude,glob)**/node_modules/**'
          if git diff --cached --quiet; then exit 0; fi
          git switch --create "$BRANCH"
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit --message "Update schemas"
          gh auth setup-git
          git push --force origin "$BRANCH"
          if [ -n "$(gh pr list --head "$BRANCH" --json number --jq '.[].number')" ]; then
            gh pr edit "$BRANCH" --body-file "$RUNNER_TEMP/update.md"
          else
            gh pr create --head "$BRANCH" --title "Update schemas" --body-file "$RUNNER_TEMP/update.md"
          fi

  publish:
    name: Publish the packages
    if: github.event_name == 'release'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - run: npm ci
      - run: npx --no-install crd-gen --check
      - name: Publish each version that is not published yet
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          node --input-type=module > "$RUNNER_TEMP/packages" <<'SCRIPT'
          import { resolveOutputs } from "crd-gen";
          const { outputs } = await resolveOutputs({ frozen: true });
          for (const { options: { package: wanted, out } } of outputs) {
            if (wanted) console.log(`${wanted.name}@${wanted.version} ${out}`);
          }
          SCRIPT
          while read -r id folder; do
            if [ -n "$(npm view "$id" version 2> /dev/null)" ]; then
              echo "$id is already published."
            else
              # npm's provenance and GitHub Packages both require a package to name its repository.
              (cd "./$folder" && npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
              case "${id##*@}" in
                *-*) tag=(--tag next) ;;
                *) tag=() ;;
              esac
              # Trusted publishing signs in `npm publish` alone, so `npm view` cannot see a private package.
              publish() { npm publish "./$folder" "$@" 2>&1 | tee "$RUNNER_TEMP/publish.log"; }
              # npm does not move `latest` back, so a fix to an older line gets a tag such as backport-1.4.
              backport() {
                grep --quiet 'Cannot implicitly apply' "$RUNNER_TEMP/publish.log" &&
                  publish --tag "backport-$(cut -d . -f 1,2 <<< "${id##*@}")"
              }
              if ! publish "${tag[@]}" && ! backport; then
                grep --quiet --ignore-case --extended-regexp \
                  'cannot publish over|EPUBLISHCONFLICT' "$RUNNER_TEMP/publish.log" || exit 1
                echo "$id is already published."
              fi
            fi
          done < "$RUNNER_TEMP/packages"

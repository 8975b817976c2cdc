#!/usr/bin/env bash
# Publishes each package whose version the registry lacks. It works in a fresh clone, so that nothing
# uncommitted, and nothing left over from an earlier build, can be published.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -n "$(git status --porcelain)" ]; then
  echo "There are uncommitted changes. Commit them, then release." >&2
  exit 1
fi

clone=$(mktemp -d)
trap 'rm -rf "$clone"' EXIT
git clone --quiet . "$clone"
(
  cd "$clone"
  npm test
  npm run test:packaging
  npm run --silent pnpm -- exec changeset publish --no-git-tag "$@"
)
npm run --silent changeset -- tag
echo "Published. Now run: git push --follow-tags"

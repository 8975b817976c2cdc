#!/usr/bin/env bash
# Publishes each package whose version the registry lacks. It works in a fresh clone, so that nothing
# uncommitted, and nothing left over from an earlier build, can be published.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ -n "$(git status --porcelain)" ]; then
  echo "There are uncommitted changes. Commit them, then release." >&2
  exit 1
fi

# Tags need an author, whom a clone may not know. Without one this stops now, and not after publishing.
tagger=$(git var GIT_COMMITTER_IDENT)
email=${tagger##*<}

clone=$(mktemp -d)
trap 'rm -rf "$clone"' EXIT
git clone --quiet --config "user.name=${tagger% <*}" --config "user.email=${email%>*}" . "$clone"
(
  cd "$clone"
  npm test
  npm run test:packaging
  npm run --silent pnpm -- exec changeset publish --no-git-tag "$@"
  # Tagged here, since the checkout may have nothing installed, or have moved on while the tests ran.
  npm run --silent changeset -- tag
)

known=$(git tag)
git fetch --quiet --tags "$clone"
if [ "$(git tag)" = "$known" ]; then
  echo "No version is new. To raise some, run: npm run release:version"
else
  echo "Published. Now run: git push --follow-tags"
fi

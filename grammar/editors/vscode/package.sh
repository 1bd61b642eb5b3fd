#!/usr/bin/env bash
# Tests the TextMate grammar and packages the extension: package.sh [OUT.vsix]
# It works on a copy, so that nothing is installed in the source tree.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
out="${1:-scnc.vsix}"
mkdir -p "$(dirname "$out")"
out="$(cd "$(dirname "$out")" && pwd)/$(basename "$out")"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

cp "$here"/*.js "$here"/*.json "$here/README.md" "$here/../scn.tmLanguage.json" "$work"
cd "$work"
npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
node --test colouring.test.js
npx --no-install esbuild extension.js --bundle --minify --platform=node --external:vscode --outfile=extension.js \
  --allow-overwrite --log-level=warning
npx --no-install vsce package --no-dependencies --allow-missing-repository --skip-license --out "$out"

#!/usr/bin/env bash
# Installs this checkout under Wine, in build/windows/, by the README's own lines for Windows.
set -euo pipefail
cd "$(dirname "$0")/../.."

for program in wine micromamba; do
  command -v $program >/dev/null || { echo "make test-windows needs $program." >&2; exit 2; }
done

export WINEPREFIX=$PWD/build/windows/wine WINEDEBUG=-all WINEPATH='C:\Python'
drive=$WINEPREFIX/drive_c
if [ ! -e "$drive/Python/python.exe" ]; then
  mkdir -p "$WINEPREFIX"
  wine winecfg -v win10
  micromamba create --yes --quiet --prefix "$drive/Python" --platform win-64 --channel conda-forge python=3.11
fi

# A copy, so that neither .venv nor build/ is shared with Linux. Only its .venv is kept from run to run.
clone=$drive/scnc
mkdir -p "$clone"
find "$clone" -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -rf {} +
cp -r pyproject.toml README.md cli compiler docs dsl frontends grammar playtest runtime scenarios "$clone"

# `call` has a batch file go on after another one, as a person would. Any line that fails stops it.
sed -n '/^```bat$/,/^```$/{/```/!s/.*/call &\r\nif errorlevel 1 exit 1\r/p}' README.md >"$clone/readme.bat"
cd "$clone"
echo quit | PIP_QUIET=1 wine cmd /c readme.bat 2>&1 | cat
